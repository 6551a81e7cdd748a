// A camera, ready for use: the world -> pixels. And how an item stands before one.
#pragma once

#include <array>
#include <cstdint>

#include "kernel/draw/space.h"

namespace karat {

struct Daylight {
  Vec3 towardSun;
  std::array<double, 3> sun;  // red, green and blue, as shares
  std::array<double, 3> ambient;
};

struct Haze {
  uint32_t rgba;  // its alpha is the most that it hides
  double start;
  double end;
};

// By default it looks straight down, and changes nothing.
struct Lens {
  // Taken from a point before anything else, so that far from the world's origin no precision is lost.
  Vec3 origin;
  // The rows of a matrix, and its last column.
  Vec3 rowX{1, 0, 0};
  Vec3 rowY{0, 0, 1};
  Vec3 rowW;
  Vec3 rowZ{0, 1, 0};
  Projected offset;

  bool perspective = false;
  double focal = 1;     // pixels to a unit, where w is 1
  double distance = 1;  // the target's w
  Daylight daylight{};
  std::optional<Haze> haze;

  Projected operator()(Vec3 world) const {
    const Vec3 d = world - origin;
    return {dotOf(rowX, d) + offset.x, dotOf(rowY, d) + offset.y, dotOf(rowW, d) + offset.w,
            dotOf(rowZ, d) + offset.z};
  }

  // The same view in other pixels.
  Lens onto(const Affine& canvasFromScreen) const;

  // Without perspective.
  Affine screenFromGround() const {
    Affine map{{rowX.x, rowY.x}, {rowX.z, rowY.z}, {}};
    map.origin = Point{offset.x, offset.y} - map.vector({origin.x, origin.z});
    return map;
  }

  // A nearness, brought toward the eye by as far as some pixels reach across.
  double nearer(double nearness, double pixels) const {
    return perspective ? nearness * (1 + pixels / focal) : nearness + pixels;
  }

  // Of level planes, a ray from the eye meets those with less of this first.
  double dropTo(double height) const { return perspective ? std::abs(origin.y - height) : -height; }
};

inline Lens Lens::onto(const Affine& canvasFromScreen) const {
  const auto& [across, down, corner] = canvasFromScreen;
  const double scale = std::sqrt(std::abs(canvasFromScreen.determinant()));
  Lens moved = *this;
  moved.rowX = rowX * across.x + rowY * down.x + rowW * corner.x;
  moved.rowY = rowX * across.y + rowY * down.y + rowW * corner.y;
  const Point at = canvasFromScreen.vector({offset.x, offset.y}) + corner * offset.w;
  moved.offset = {at.x, at.y, offset.w, offset.z};
  moved.rowZ = rowZ * scale;
  moved.focal = focal * scale;
  return moved;
}

struct Stance {
  const Lens* lens = nullptr;  // onto the scene's pixels
  Affine groundFromItem;       // onto the world's x and z
  double ground = 0;           // the world's y
  bool pixelSizes = false;
  bool hides = false;    // whether its layer sorts and hides by depth
  bool inDepth = false;  // whether its shapes belong to a run that does
  double opacity = 1;    // of the groups around it within that run, which are not isolated
  // For a layer in that run that does not lie on the ground: it stands at a point, or in front of all else.
  std::optional<Vec3> pin;
  bool onTop = false;

  // An item's own x, y and z.
  Vec3 world(Vec3 point) const {
    const Point flat = groundFromItem({point.x, point.z});
    return {flat.x, point.y, flat.y};
  }
  Vec3 onGround(Point point) const { return {point.x, ground, point.y}; }
  // Of a column with two numbers a point, or three.
  Vec3 pointAt(const double* numbers, int dimensions, size_t index) const {
    const double* first = numbers + dimensions * index;
    return dimensions == 2 ? onGround({first[0], first[1]}) : Vec3{first[0], first[1], first[2]};
  }
  double itemScale() const { return std::sqrt(std::abs(groundFromItem.determinant())); }

  // In the scene's pixels, at a depth.
  double pixelsPerUnit(double w) const { return lens->focal * itemScale() / w; }
  double pixelsPerSize(double w) const { return pixelSizes ? 1 : pixelsPerUnit(w); }
  // For what has one size all over. So that it stays in bounds, it counts as no nearer than a tenth of the
  // way to the target.
  double depthNear(Vec3 point) const { return std::max((*lens)(world(point)).w, lens->distance / 10); }
};

}  // namespace karat
