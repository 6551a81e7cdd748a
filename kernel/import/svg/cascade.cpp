#include "kernel/import/svg/cascade.h"

#include <algorithm>

#include "kernel/import/svg/limits.h"
#include "kernel/import/svg/selector.h"
#include "kernel/import/svg/style.h"
#include "kernel/import/svg/variables.h"

namespace karat::svg {
namespace {

struct Block {
  std::vector<Declaration> normal;
  std::vector<Declaration> important;
};

struct Rule {
  Selector selector;
  std::string_view text;
  const Block* block;
};

std::string withoutComments(std::string_view css) {
  std::string out;
  char closing = 0;  // of the string or the url that is open
  for (size_t i = 0; i < css.size(); ++i) {
    const char c = css[i];
    if (closing != 0) {
      if (c == closing && css[i - 1] != '\\') closing = 0;
    } else if (css.substr(i, 2) == "/*") {
      i = std::min(css.find("*/", i + 2), css.size()) + 1;
      continue;
    } else if (c == '"' || c == '\'') {
      closing = c;
    } else if (c == '(' && out.ends_with("url")) {
      closing = ')';
    }
    out += c;
  }
  return out;
}

template <typename Visit>
void forEachDeclaration(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const std::string_view declaration = takeUntil(text, ";");
    const size_t colon = declaration.find(':');
    if (colon != std::string_view::npos)
      visit(trimmed(declaration.substr(0, colon)), trimmed(declaration.substr(colon + 1)));
  }
}

void readBlock(std::string_view text, Block& block) {
  forEachDeclaration(text, [&](std::string_view name, std::string_view value) {
    const Property* property = findProperty(name);
    if (!property) property = findProperty(lowerCase(name));
    const size_t mark = value.rfind('!');
    const bool important =
        mark != std::string_view::npos && isKeyword(trimmed(value.substr(mark + 1)), "important");
    if (important) value = trimmed(value.substr(0, mark));
    if (name.starts_with("--") && !value.empty()) {
      property = &customProperty();
      value = {name.begin(), value.end()};
    }
    if (property && !value.empty()) (important ? block.important : block.normal).push_back({property, value});
  });
}

// Whether it holds for a still picture on a light screen; nothing if that depends on more.
std::optional<bool> mediaHolds(std::string_view queries) {
  std::optional<bool> any = queries.empty();
  while (!queries.empty()) {
    std::string query = lowerCase(takeUntil(queries, ","));
    std::erase_if(query, isSpace);
    if (isOneOf(query, {"all", "screen", "onlyscreen", "notprint", "(prefers-color-scheme:light)"}))
      return true;
    const bool never = !query.starts_with("not") &&
                       (contains(query, "print") || contains(query, "prefers-color-scheme:dark") ||
                        contains(query, "prefers-reduced-motion") || contains(query, "forced-colors:active"));
    if (!never) any.reset();
  }
  return any;
}

class Cascade {
 public:
  Cascade(Document& document, const OnUnsupportedRule& onUnsupported)
      : document_(document),
        onUnsupported_(onUnsupported),
        steps_(static_cast<int64_t>(kSpareStyleSteps + kStyleStepsPerElement * document.elements().size())) {}

  std::vector<FontFace> run() && {
    for (const Element& element : document_.elements()) {
      if (element.tag == Tag::StyleSheet) readSheet(element);
    }
    std::ranges::stable_sort(rules_, {}, [](const Rule& rule) { return rule.selector.specificity(); });
    for (uint32_t index = 0; index < rules_.size(); ++index)
      rulesByKey_[rules_[index].selector.key()].push_back(index);
    for (Element& element : document_.elements()) {
      if (element.index % 256 == 0) checkpoint();
      if (element.tag != Tag::Characters) declare(element);
    }
    substituteVariables(document_);
    return std::move(faces_);
  }

 private:
  void readSheet(const Element& sheet) {
    if (!isOneOf(trimmed(sheet["type"]), {"", "text/css"}) || !admits(sheet, trimmed(sheet["media"]))) return;
    std::string css;
    for (const pugi::xml_node part : sheet.node.children()) css += part.value();
    readRules(sheet, document_.keep(withoutComments(css)), 0);
  }

  bool admits(const Element& sheet, std::string_view media) const {
    const std::optional<bool> holds = mediaHolds(media);
    if (!holds) onUnsupported_(sheet, fmt::format("@media {}", media));
    return holds.value_or(false);
  }

  void readRules(const Element& sheet, std::string_view css, int depth) {
    while (!(css = trimmed(css)).empty()) {
      char mark = 0;
      std::string_view prelude = takeUntil(css, css[0] == '@' ? "{;" : "{", &mark);
      const std::string_view body = mark == '{' ? takeUntil(css, "}") : "";
      if (prelude.starts_with('@')) {
        readAtRule(sheet, prelude, body, depth);
        continue;
      }
      Block& block = blocks_.emplace_back();
      readBlock(body, block);
      while (!prelude.empty() && !(block.normal.empty() && block.important.empty())) {
        const std::string_view text = takeUntil(prelude, ",");
        spend(sheet, static_cast<int64_t>(text.size() * (20 + text.size() / 64)));
        if (std::optional<Selector> selector = Selector::parse(text))
          rules_.push_back({std::move(*selector), text, &block});
      }
    }
  }

  void readAtRule(const Element& sheet, std::string_view prelude, std::string_view body, int depth) {
    constexpr int kMostRuleDepth = 8;
    Scanner scanner(prelude.substr(1));
    const std::string_view name = scanner.name();
    if (isKeyword(name, "font-face")) {
      FontFace& face = faces_.emplace_back();
      forEachDeclaration(body, [&](std::string_view descriptor, std::string_view value) {
        if (isKeyword(descriptor, "font-family")) face.family = unquoted(value);
        if (isKeyword(descriptor, "src")) face.sources = value;
        if (isKeyword(descriptor, "font-weight")) face.weight = value;
        if (isKeyword(descriptor, "font-style")) face.style = value;
      });
    } else if (isKeyword(name, "media") && depth < kMostRuleDepth) {
      if (admits(sheet, trimmed(scanner.rest()))) readRules(sheet, body, depth + 1);
    } else if (isOneOf(name, {"import", "supports", "layer", "container", "scope", "media"})) {
      onUnsupported_(sheet, prelude);
    }
  }

  void spend(const Element& element, int64_t steps) {
    if ((steps_ -= steps) >= 0) return;
    document_.refuse(
        ErrorCode::OverLimit, element,
        fmt::format("its style sheets take more than the limit of {} steps, and {} for each element",
                    kSpareStyleSteps, kStyleStepsPerElement));
  }

  void findMatches(const Element& element) {
    matches_.clear();
    if (rules_.empty()) return;
    const auto tryKey = [&](const std::string& key) {
      const auto found = rulesByKey_.find(key);
      if (found == rulesByKey_.end()) return;
      for (const uint32_t index : found->second) {
        if (rules_[index].selector.matches(element, steps_)) matches_.push_back(index);
        spend(element, 0);
      }
    };
    tryKey("");
    tryKey(std::string(element.name()));
    tryKey(fmt::format("#{}", element["id"]));
    for (std::string_view classes = element["class"]; !classes.empty();)
      tryKey(fmt::format(".{}", takeWord(classes)));
    std::ranges::sort(matches_);
  }

  void declare(Element& element) {
    std::vector<Declaration>& all = document_.declarations;
    element.firstDeclaration = static_cast<uint32_t>(all.size());
    own_.normal.clear();
    own_.important.clear();
    for (pugi::xml_attribute attribute = element.node.first_attribute(); attribute;
         attribute = attribute.next_attribute()) {
      const std::string_view name = attribute.name();
      if (name == "style") {
        const std::string_view css = attribute.value();
        readBlock(contains(css, "/*") ? document_.keep(withoutComments(css)) : css, own_);
      } else if (const Property* property = findProperty(name); property && property->isAttribute()) {
        if (const std::string_view value = trimmed(attribute.value()); !value.empty())
          all.push_back({property, value});
      }
    }

    findMatches(element);
    size_t sheetBytes = 0;
    for (const auto level : {&Block::normal, &Block::important}) {
      for (const uint32_t index : matches_) {
        const Rule& rule = rules_[index];
        const std::vector<Declaration>& declarations = rule.block->*level;
        for (const Declaration& declaration : declarations) {
          spend(element, 4 + static_cast<int64_t>(declaration.value.size() / 16));
          sheetBytes += declaration.property->name.size() + declaration.value.size();
          add(element, rule.selector.understood() ? declaration : Declaration{&unknownSelector(), rule.text});
        }
      }
      for (const Declaration& declaration : own_.*level) add(element, declaration);
    }
    element.declarationCount = static_cast<uint32_t>(all.size()) - element.firstDeclaration;
    element.weight += sheetBytes / kBytesPerWeight;
  }

  void add(Element& element, const Declaration& declaration) {
    if (declaration.property->kind != Property::Kind::Geometry)
      return document_.declarations.push_back(declaration);
    std::string_view value = declaration.value;
    if (declaration.property->name == "d") {
      const std::optional<Function> path = Scanner(value).function();
      if (!path || element.tag != Tag::Path) return;
      value = unquoted(path->arguments);
    } else {
      // A page would size the root by a percentage; a picture keeps the root's own size.
      const std::optional<Length> length = parseLength(value);
      const bool applies = isShape(element.tag) || element.tag == Tag::Image || element.tag == Tag::Svg;
      if (!applies || (!element.parent && (!length || length->unit == Length::Unit::Percent))) return;
      if (!length && !usesUnsupportedFunction(value)) return;
    }
    // The first attribute of a name is the one that is read.
    element.node.prepend_attribute(std::string(declaration.property->name).c_str())
        .set_value(std::string(value).c_str());
  }

  Document& document_;
  const OnUnsupportedRule& onUnsupported_;
  int64_t steps_;
  std::deque<Block> blocks_;
  std::vector<Rule> rules_;  // from the weakest, once all are read
  std::unordered_map<std::string, std::vector<uint32_t>> rulesByKey_;
  std::vector<FontFace> faces_;
  // For the current element.
  std::vector<uint32_t> matches_;
  Block own_;
};

}  // namespace

std::vector<FontFace> runCascade(Document& document, const OnUnsupportedRule& onUnsupported) {
  return Cascade(document, onUnsupported).run();
}

}  // namespace karat::svg
