// What turning one document into items keeps: its tree, its limits, and what it has to tell the user.
#pragma once

#include <set>

#include "karat/v1/import.pb.h"
#include "kernel/import/svg/cascade.h"
#include "kernel/import/svg/drawing.h"
#include "kernel/import/svg/limits.h"
#include "kernel/import/svg/style.h"

namespace karat::svg {

class FontChoice;

// Shared by a document and those that it embeds as images.
struct Import {
  const v1::ImportOptions& options;
  v1::Scene scene;
  uint64_t budget = kSpareWeight;
  int depth = 0;
  int embedding = 0;
  int embeddedFonts = 0;
  std::string place;  // comes before the warnings of an embedded document
  std::set<std::string> warned;

  // Each is given once.
  void warn(const std::string& warning);
  // An error, or a warning if the options say so. The caller then leaves the feature out.
  void unsupported(size_t line, std::string_view feature);
};

// A decoded image or a translated document, in a box of its own size.
struct Picture {
  Drawing drawing;
  Point size;
  uint32_t background = 0;
};

class Translation {
 public:
  Translation(std::string bytes, Import& shared);
  ~Translation();

  Import& import;
  Document document;
  std::vector<FontFace> fontFaces;
  std::unique_ptr<FontChoice> fonts;  // made for the first text
  std::unordered_map<const Element*, std::optional<Picture>> pictures;
  Style rootParent;

  void unsupported(const Element& element, std::string_view feature);
  void unsupported(const Element& element, const Declaration& declaration);
  // Counts work toward the limit on repeats.
  void spend(const Element& element, uint64_t weight);
  Drawing copyOf(const Element& element, const Drawing& drawing);
  // Refuses at once a <use> that would go round in a circle, or pass that limit.
  void checkExpansion(const Element& use);
  void checkNesting(const Element& element, const Drawing& drawing) const;
  [[noreturn]] void refuseCycle(const Element& element) const;
  [[noreturn]] void refuseDepth(const Element& element) const;

  Style styleWithin(const Element& element, const Style& parent);
  // As it inherits from its own ancestors.
  const Style& styleOf(const Element& element);

  // Null if there is none.
  const Element* resolve(const Element& from, std::string_view url);
  const Element* resolve(const Element& from, std::string_view url, Tag tag);

 private:
  friend class Visit;

  uint64_t expansionOf(const Element& element);

  std::unordered_map<const Element*, Style> styles_;
  std::vector<uint64_t> expansions_;  // by element; 0 until it is known
  std::vector<bool> open_;            // by element
  std::set<std::pair<uint32_t, std::string>> reported_;
};

// While it lasts, the element is being drawn. It keeps to the limits on depth and on repeats.
class Visit {
 public:
  enum Kind { kChild, kReferenced };

  Visit(Translation& translation, const Element& element, Kind kind);
  ~Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

 private:
  Translation& translation_;
  const Element* referenced_;
};

struct Context;

// What context-fill and context-stroke stand for: the paints of a marker's shape, or of a <use>.
struct PaintOwner {
  const Context& context;
  const Box* box;  // null while it is not known
};

enum class Axis : uint8_t { X, Y, Diagonal };

// Where an element is drawn.
struct Context {
  Translation& translation;
  const Style* style;
  Point viewport;
  Affine hostFromUser;
  const PaintOwner* paintOwner = nullptr;
  bool clipping = false;  // only bare geometry counts

  Context within(const Style& inner, const Affine& outerFromInner = {}) const;
  double pixels(Length length, Axis axis) const;
  // Nothing if the attribute is absent or invalid.
  std::optional<Length> given(const Element& element, const char* attribute) const;
  std::optional<double> length(const Element& element, const char* attribute, Axis axis) const;
  // The same, and nothing if it is negative.
  std::optional<double> size(const Element& element, const char* attribute, Axis axis) const;
  Point point(const Element& element, const char* x, const char* y) const;
};

// The space of a paint server's, a mask's or a filter's lengths: the user's, or shares of an object's box.
struct Units {
  const Context& context;
  const Box* box;  // null for the user's

  Units(const Context& user, const Box& object, std::string_view attribute, bool boxByDefault);
  Affine userFromUnits() const { return box ? spanning(*box) : Affine{}; }
  double resolve(Length length, Axis axis) const;
  // An element's x, y, width and height, in the user's space.
  Box region(const Element& element, const std::array<Length, 4>& defaults) const;
};

// Of masks and filters.
inline constexpr std::array kGenerousRegion{Length::percent(-10), Length::percent(-10), Length::percent(120),
                                            Length::percent(120)};

}  // namespace karat::svg
