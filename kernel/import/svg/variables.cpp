#include "kernel/import/svg/variables.h"

#include "kernel/import/svg/limits.h"
#include "kernel/import/svg/style.h"

namespace karat::svg {
namespace {

constexpr std::string_view kVariableCall = "var(";

class Substitution {
 public:
  explicit Substitution(Document& document) : document_(document) {}

  void run() {
    const uint32_t ownByRoot = document_.root().declarationCount;
    for (size_t i = 0; i < document_.declarations.size(); ++i) {
      Declaration& declaration = document_.declarations[i];
      if (declaration.property != &customProperty()) continue;
      std::string_view definition = std::exchange(declaration.value, "none");
      const std::string_view name = takeUntil(definition, ":");
      values_[name] = i < ownByRoot ? std::optional(trimmed(definition)) : std::nullopt;
    }
    for (Element& element : document_.elements()) {
      for (Declaration& declaration :
           std::span(document_.declarations).subspan(element.firstDeclaration, element.declarationCount)) {
        if (!contains(declaration.value, kVariableCall)) continue;
        std::string value;
        const Outcome outcome = append(element, declaration.value, 0, value);
        element.weight += value.size() / kBytesPerWeight;
        if (outcome == Outcome::Unset) declaration.value = "unset";
        if (outcome == Outcome::Known) declaration.value = trimmed(document_.keep(std::move(value)));
      }
    }
  }

 private:
  enum class Outcome { Known, Unset, Varies };

  Outcome append(const Element& element, std::string_view text, int depth, std::string& out) {
    constexpr int kMostVariableDepth = 32;
    if ((read_ += text.size() + 1) > kMostVariableBytes || depth > kMostVariableDepth) {
      document_.refuse(ErrorCode::OverLimit, element,
                       fmt::format("its variables expand past the limit of {} MiB, or of {} levels",
                                   kMostVariableBytes >> 20, kMostVariableDepth));
    }
    for (size_t at = 0; (at = text.find(kVariableCall)) != std::string_view::npos;) {
      out += text.substr(0, at);
      text.remove_prefix(at + kVariableCall.size());
      std::string_view fallback = takeUntil(text, ")");
      char comma = 0;
      const auto found = values_.find(takeUntil(fallback, ",", &comma));
      if (found == values_.end() && comma == 0) return Outcome::Unset;
      const std::optional<std::string_view> value =
          found == values_.end() ? trimmed(fallback) : found->second;
      const Outcome inner = value ? append(element, *value, depth + 1, out) : Outcome::Varies;
      if (inner != Outcome::Known) return inner;
    }
    out += text;
    return Outcome::Known;
  }

  Document& document_;
  // Nothing for one that an element other than the root sets.
  std::unordered_map<std::string_view, std::optional<std::string_view>> values_;
  size_t read_ = 0;
};

}  // namespace

void substituteVariables(Document& document) { Substitution(document).run(); }

}  // namespace karat::svg
