// XML -> the tree of its SVG elements. Those of other namespaces are left out, with all that they hold.
#pragma once

#include <deque>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"
#include "kernel/import/svg/source.h"

namespace karat::svg {

enum class Tag : uint8_t {
  Other,
  Characters,  // of a text
  Animation,
  Unsupported,  // it would draw something, or paint something that refers to it
  // Containers
  Svg,
  Group,
  Link,
  Switch,
  Symbol,
  Use,
  ForeignObject,
  // Shapes, from Rect to Path
  Rect,
  Circle,
  Ellipse,
  Line,
  Polyline,
  Polygon,
  Path,
  // The rest
  Image,
  Text,
  TextSpan,
  TextPath,
  StyleSheet,
  LinearGradient,
  RadialGradient,
  Stop,
  Pattern,
  Marker,
  ClipPath,
  Mask,
  Filter,
};

inline bool isShape(Tag tag) { return tag >= Tag::Rect && tag <= Tag::Path; }

struct Property;

struct Declaration {
  const Property* property;
  std::string_view value;
};

struct Element {
  pugi::xml_node node;
  Tag tag = Tag::Other;
  uint32_t index = 0;     // in the document's order
  uint32_t position = 0;  // among its siblings, from 1; 0 for characters
  uint64_t weight = 1;
  Element* parent = nullptr;
  Element* firstChild = nullptr;
  Element* previous = nullptr;  // not counting characters
  Element* next = nullptr;
  std::string_view href;
  // In the document's list, from the weakest to the strongest.
  uint32_t firstDeclaration = 0;
  uint32_t declarationCount = 0;

  // Without its prefix.
  std::string_view name() const;
  bool has(const char* attribute) const { return !node.attribute(attribute).empty(); }
  // Empty if it is absent.
  std::string_view operator[](const char* attribute) const { return node.attribute(attribute).value(); }
};

class Document {
 public:
  // `xml` is as readSource gives it.
  explicit Document(std::string xml);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Element& root() const { return elements_.front(); }
  std::deque<Element>& elements() { return elements_; }
  // The first that has this id, or null.
  const Element* find(std::string_view id) const;
  // The instruction that links a style sheet in another file, if there is one.
  pugi::xml_node linkedSheet() const { return tree_.child("xml-stylesheet"); }

  size_t lineOf(pugi::xml_node node) const {
    return lines_.lineAt(xml_, static_cast<size_t>(node.offset_debug()));
  }
  [[noreturn]] void refuse(ErrorCode code, const Element& element, std::string_view problem) const;

  // For text that the tree does not hold as it is. It lasts as long as the document.
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }

  std::vector<Declaration> declarations;

 private:
  Element* addElement(pugi::xml_node node, Element* parent, int depth);
  void addChildren(Element& element, int depth);
  void readAttributes(Element& element);

  std::string xml_;
  MemoryCharge charge_;
  pugi::xml_document tree_;
  std::deque<Element> elements_;
  std::unordered_map<std::string_view, const Element*> ids_;
  std::unordered_map<std::string_view, std::string_view> namespaces_;  // those in scope, by prefix
  std::deque<std::string> kept_;
  mutable LineCounter lines_;
};

}  // namespace karat::svg
