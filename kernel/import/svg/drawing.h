// A list of scene items under construction, each with its transform. Joining lists only multiplies those
// transforms, so groups are flattened unless an effect needs one.
#pragma once

#include <memory>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/outline/outline.h"

namespace karat::svg {

using Items = google::protobuf::RepeatedPtrField<v1::Item>;

inline bool isEmpty(const Box& box) { return box.high.x < box.low.x || box.high.y < box.low.y; }
Box united(Box a, const Box& b);
Box intersected(const Box& a, const Box& b);

struct Masking {
  v1::Mask::Kind kind = v1::Mask::ALPHA;
  double gain = 1;
  bool invert = false;
};

class Drawing {
 public:
  Box box;  // SVG's object bounding box: of the geometry, painted or not
  Box ink;  // holds all that is painted

  static Drawing rectangle(const Box& box, uint32_t rgba);

  bool empty() const { return pieces_.empty(); }
  // How deep its groups will nest in the scene, at most.
  int depth() const { return depth_; }
  // Whether all of its paints are opaque.
  bool solid() const;
  size_t bytes() const;
  Drawing copy() const;

  // `depth` is that of the item's patterns. The caller widens `box` and `ink`.
  v1::Item& add(const Affine& transform = {}, int depth = 0);
  void append(Drawing&& other);
  void transform(const Affine& outer);
  // All but `box`.
  void clear();

  // Each effect applies to all that is there so far.
  void blur(Point sigma, bool linearLight);
  void shadow(Point offset, Point sigma, uint32_t rgba);
  void clip(const Box& region);
  // To the union of shapes that are filled opaquely.
  void clip(Drawing&& shapes);
  void mask(Drawing&& content, const Masking& masking = {});
  void fade(double opacity);
  void blend(v1::Group::Blend mode);
  void isolate();

  void moveInto(Items& items) &&;

 private:
  // In the order in which a group applies them.
  enum class Stage : uint8_t { None, Blur, Shadow, Clip, Mask, Opacity, Blend };

  struct Piece {
    Affine transform;
    std::unique_ptr<v1::Item> item;
    Stage stage = Stage::None;  // the last that its group has
    bool onlyClips = false;     // its group does nothing else, and holds no blend mode
  };

  v1::Group& groupFor(Stage stage);
  v1::Path& addClipPath();
  static bool sharesClip(const Piece& a, const Piece& b);

  std::vector<Piece> pieces_;
  int depth_ = 0;
  bool blends_ = false;  // a blend mode in it reads what lies under it
};

// As a paint, a group and a pattern take it.
void writeTransform(const Affine& transform, google::protobuf::RepeatedField<double>& terms);
void writeOutline(const Outline& outline, const Affine& transform, v1::Path& path);
void writeRect(const Box& box, v1::Rect& rect);
void writeRect(const Box& box, v1::RoundedRect& rect);
std::string colourText(uint32_t rgba);
uint32_t faded(uint32_t rgba, double opacity);

}  // namespace karat::svg
