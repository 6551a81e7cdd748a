// One CSS selector, and whether an element matches it.
#pragma once

#include <optional>
#include <vector>

#include "kernel/import/svg/document.h"

namespace karat::svg {

class Selector {
 public:
  // Nothing if it is invalid, or can match nothing in a still picture.
  static std::optional<Selector> parse(std::string_view text);

  uint32_t specificity() const { return specificity_; }
  // False if it has a part that Karat lacks. That part is taken to match.
  bool understood() const { return understood_; }
  // Something that every match has, if there is such a thing: "#id", ".class" or "name".
  std::string key() const;

  // Takes its work from `steps`, and gives up once they are negative.
  bool matches(const Element& element, int64_t& steps) const {
    return matchesUpTo(compounds_.size() - 1, element, steps);
  }

 private:
  struct Test {
    enum class Kind : uint8_t { Name, Attribute, Root, Last, Nth };
    Kind kind = Kind::Name;
    bool negated = false;
    char comparison = 0;  // what comes before an attribute's "=", or "=" itself; 0 if it need only be there
    std::string name;
    std::string_view value;
    int period = 0;  // the nth child is at period * n + offset
    int offset = 0;

    bool holds(const Element& element, int64_t& steps) const;
  };

  struct Compound {
    char combinator = ' ';  // toward the compound before it
    std::vector<Test> tests;
  };

  bool readTest(std::string_view& text, bool negated);
  bool readAttributeTest(std::string_view text, Test& test);
  bool readPseudoClass(std::string_view& text, Test test);
  bool matchesUpTo(size_t last, const Element& element, int64_t& steps) const;

  std::vector<Compound> compounds_;
  uint32_t specificity_ = 0;
  bool understood_ = true;
};

}  // namespace karat::svg
