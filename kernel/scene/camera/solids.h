// Meshes and prisms -> one Shape for each triangle, lit by the camera's daylight.
#pragma once

#include <vector>

#include "kernel/base/cancellation.h"
#include "kernel/draw/depth_maker.h"
#include "kernel/scene/fields.h"

namespace karat {

class Sight;

inline constexpr uint32_t kMostCornersOfAPrism = 100'000;

// Errors start with a field of the mesh or the prisms.
class Solid {
 public:
  // It counts triangles from sizes alone.
  explicit Solid(const v1::Item& item);

  uint32_t triangleCount() const { return triangles_; }

  // Checks it, and works out what many triangles share. The rest may be called only after this.
  void prepare(const Palette& palette, const Cancellation& cancellation);
  // Any thread may write any range. `shapes` are of the whole item.
  void lower(IndexRange triangles, const Sight& sight, DepthMaker& maker, Shape* shapes) const;
  // Of a mesh that is the triangle itself.
  uint32_t instanceOf(uint32_t triangle) const;

 private:
  template <typename Kind>
  void readColours(const Kind& kind, uint32_t count, const Palette& palette);
  void prepareMesh(const Palette& palette);
  void preparePrisms(const Palette& palette, const Cancellation& cancellation);
  void lowerMesh(IndexRange triangles, const Sight& sight, DepthMaker& maker, Shape* shapes) const;
  void lowerPrism(uint32_t prism, IndexRange triangles, const Sight& sight, DepthMaker& maker,
                  Shape* shapes) const;
  uint32_t firstTriangleOf(uint32_t prism) const { return 3 * firstCorners_[prism] - 2 * prism; }

  const v1::Item& item_;
  uint32_t triangles_ = 0;
  uint32_t prisms_ = 0;
  std::vector<uint32_t> parsedColours_;
  Column<uint32_t> rgba_;

  std::vector<Vec3> normals_;  // for a smooth mesh that has none of its own

  std::vector<uint32_t> firstCorners_;  // of each prism, and then the end
  Buffer<uint32_t> roofs_;              // three of a prism's own corners for each triangle
  Buffer<bool> clockwise_;
  Column<double> top_;
  Column<double> bottom_;
  std::optional<uint32_t> footRgba_;
};

}  // namespace karat
