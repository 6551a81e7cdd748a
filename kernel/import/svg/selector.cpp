#include "kernel/import/svg/selector.h"

#include <algorithm>

#include "kernel/import/svg/limits.h"
#include "kernel/import/svg/values.h"

namespace karat::svg {
namespace {

constexpr uint32_t kNameSpecificity = 1;
constexpr uint32_t kClassSpecificity = 1 << 10;
constexpr uint32_t kIdSpecificity = 1 << 20;

std::string_view takeName(std::string_view& text) {
  if (text.empty() || isSpace(text[0])) return {};
  Scanner scanner(text);
  const std::string_view name = scanner.name();
  text = scanner.rest();
  return name;
}

bool hasWord(std::string_view list, std::string_view word) {
  while (!list.empty()) {
    if (takeWord(list) == word) return true;
  }
  return false;
}

// "odd", "3", "2n+1" and the like, as a period and an offset.
std::optional<std::pair<int, int>> parseNth(std::string_view text) {
  std::string formula = lowerCase(text);
  std::erase_if(formula, isSpace);
  if (formula == "odd" || formula == "even") return std::pair(2, formula == "odd" ? 1 : 0);
  const size_t n = formula.find('n');
  const std::string factor = n == std::string::npos ? "0" : formula.substr(0, n);
  const std::string term = formula.substr(n + 1);
  const std::optional<double> period = factor.empty() || factor == "+" ? 1
                                       : factor == "-"                 ? -1
                                                                       : parseNumber(factor);
  const std::optional<double> offset = term.empty() ? 0 : parseNumber(term);
  if (!period || !offset || std::abs(*period) > 1e9 || std::abs(*offset) > 1e9) return std::nullopt;
  return std::pair(static_cast<int>(*period), static_cast<int>(*offset));
}

}  // namespace

std::optional<Selector> Selector::parse(std::string_view text) {
  Selector selector;
  for (char combinator = ' '; !text.empty();) {
    if (selector.compounds_.size() == kMostDepth) return std::nullopt;
    selector.compounds_.push_back({combinator});
    do {
      if (!selector.readTest(text, false)) return std::nullopt;
    } while (!text.empty() && !isSpace(text[0]) && !contains(">+~", text.substr(0, 1)));
    text = trimmed(text);
    combinator = !text.empty() && contains(">+~", text.substr(0, 1)) ? text[0] : ' ';
    if (combinator == ' ') continue;
    text = trimmed(text.substr(1));
    if (text.empty()) return std::nullopt;
  }
  if (selector.compounds_.empty()) return std::nullopt;
  return selector;
}

bool Selector::readTest(std::string_view& text, bool negated) {
  if (text.empty()) return false;
  Test test{.negated = negated};
  const char mark = text[0];
  if (contains("*.#[:", text.substr(0, 1))) text.remove_prefix(1);
  if (mark == '*') return !negated;
  if (mark == ':') return readPseudoClass(text, test);
  if (mark == '[') {
    if (!readAttributeTest(takeUntil(text, "]"), test)) return false;
  } else if (mark == '.' || mark == '#') {
    test = {Test::Kind::Attribute, negated, mark == '.' ? '~' : '=', mark == '.' ? "class" : "id",
            takeName(text)};
    if (test.value.empty()) return false;
  } else {
    test.name = takeName(text);
    if (test.name.empty()) return false;
  }
  if (text.starts_with('\\') || text.starts_with('|')) {
    // An escape in a name, or a namespace.
    understood_ = false;
    text = {};
    if (mark == '.' || mark == '#')
      compounds_.back().tests.push_back({Test::Kind::Attribute, false, '*', test.name, test.value});
    return true;
  }
  specificity_ += mark == '#'                     ? kIdSpecificity
                  : test.kind == Test::Kind::Name ? kNameSpecificity
                                                  : kClassSpecificity;
  compounds_.back().tests.push_back(std::move(test));
  return true;
}

bool Selector::readAttributeTest(std::string_view text, Test& test) {
  test.kind = Test::Kind::Attribute;
  test.name = takeName(text);
  text = trimmed(text);
  if (test.name.empty() || text.empty()) return !test.name.empty();
  test.comparison = text[0];
  if (contains("~|^$*", text.substr(0, 1))) text.remove_prefix(1);
  if (!text.starts_with('=')) return false;
  text.remove_prefix(1);
  test.value = unquoted(takeWord(text));
  understood_ = understood_ && text.empty();
  return true;
}

bool Selector::readPseudoClass(std::string_view& text, Test test) {
  const std::string_view name = takeName(text);
  std::string_view argument;
  if (text.starts_with('(')) {
    text.remove_prefix(1);
    argument = takeUntil(text, ")");
  }
  if (name.empty() || isOneOf(name, {"before", "after", "hover", "active", "focus", "focus-within",
                                     "focus-visible", "visited", "target"}))
    return test.negated;
  if (isKeyword(name, "not") && !test.negated) {
    Selector inner = *this;
    if (inner.readTest(argument, true) && argument.empty()) {
      *this = std::move(inner);
    } else {
      understood_ = false;
    }
    return true;
  }

  specificity_ += kClassSpecificity;
  const std::optional<std::pair<int, int>> nth = isKeyword(name, "first-child") ? std::pair(0, 1)
                                                 : isKeyword(name, "nth-child") ? parseNth(argument)
                                                                                : std::nullopt;
  if (nth) {
    test.kind = Test::Kind::Nth;
    std::tie(test.period, test.offset) = *nth;
  } else if (isOneOf(name, {"root", "last-child"})) {
    test.kind = isKeyword(name, "root") ? Test::Kind::Root : Test::Kind::Last;
  } else {
    understood_ = false;
    return true;
  }
  compounds_.back().tests.push_back(std::move(test));
  return true;
}

std::string Selector::key() const {
  std::string key;
  for (const Test& test : compounds_.back().tests) {
    if (test.negated) continue;
    if (test.kind == Test::Kind::Name) key = test.name;
    if (test.name == "class" && test.comparison == '~') return fmt::format(".{}", test.value);
    if (test.name == "id" && test.comparison == '=') return fmt::format("#{}", test.value);
  }
  return key;
}

bool Selector::Test::holds(const Element& element, int64_t& steps) const {
  --steps;
  if (kind == Kind::Name) return element.name() == name;
  if (kind == Kind::Root) return !element.parent;
  if (kind == Kind::Last) {
    const Element* next = element.next;
    for (; next && next->tag == Tag::Characters; next = next->next) --steps;
    return !next;
  }
  if (kind == Kind::Nth) {
    const int64_t beyond = int64_t{element.position} - offset;
    return period == 0 ? beyond == 0 : beyond % period == 0 && beyond / period >= 0;
  }
  steps -= static_cast<int64_t>(element.weight - 1);
  if (!element.has(name.c_str())) return false;
  const std::string_view given = element[name.c_str()];
  steps -= static_cast<int64_t>(given.size() * (comparison == '*' ? 1 + value.size() / 16 : 1) / 16);
  switch (comparison) {
    case '=':
      return given == value;
    case '~':
      return hasWord(given, value);
    case '|':
      return given.starts_with(value) && (given.size() == value.size() || given[value.size()] == '-');
    case '^':
      return !value.empty() && given.starts_with(value);
    case '$':
      return !value.empty() && given.ends_with(value);
    case '*':
      return !value.empty() && contains(given, value);
    default:
      return true;
  }
}

bool Selector::matchesUpTo(size_t last, const Element& element, int64_t& steps) const {
  const Compound& compound = compounds_[last];
  const auto passes = [&](const Test& test) {
    return steps >= 0 && test.holds(element, steps) != test.negated;
  };
  if (--steps < 0 || !std::ranges::all_of(compound.tests, passes)) return false;
  if (last == 0) return true;
  const bool upward = compound.combinator == ' ' || compound.combinator == '>';
  const bool adjacent = compound.combinator == '>' || compound.combinator == '+';
  for (const Element* other = &element; (other = upward ? other->parent : other->previous) && steps >= 0;) {
    if (matchesUpTo(last - 1, *other, steps)) return true;
    if (adjacent) break;
  }
  return false;
}

}  // namespace karat::svg
