// A prism of n corners has two triangles for each wall, and then n - 2 for whichever end faces the eye.
#include "kernel/scene/camera/solids.h"

#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/scene/camera/ear_clipping.h"
#include "kernel/scene/camera/sight.h"
#include "kernel/scene/ink.h"

namespace karat {
namespace {

// What the daylight multiplies a surface's colour by.
class Shade {
 public:
  explicit Shade(double opacity) : gains_{1, 1, 1, opacity} {}
  Shade(const Daylight& light, Vec3 normal, double opacity) : Shade(opacity) {
    const double sky = 0.75 + 0.25 * normal.y;
    const double sun = std::max(dotOf(normal, light.towardSun), 0.0);
    for (size_t i = 0; i < 3; ++i) gains_[i] = light.ambient[i] * sky + light.sun[i] * sun;
  }

  uint32_t operator()(uint32_t rgba) const {
    const auto level = [&](int i) {
      return nearestLevel((rgba >> (24 - 8 * i) & 0xff) * gains_[i]) << (24 - 8 * i);
    };
    return level(0) | level(1) | level(2) | level(3);
  }

 private:
  std::array<double, 4> gains_;
};

Vec3 vectorAt(const Numbers& numbers, size_t index) {
  const double* first = numbers.data() + 3 * index;
  return {first[0], first[1], first[2]};
}

std::array<uint32_t, 3> verticesOf(const v1::Mesh& mesh, uint32_t triangle) {
  const uint32_t first = 3 * triangle;
  if (mesh.indices().empty()) return {first, first + 1, first + 2};
  const uint32_t* indices = mesh.indices().data() + first;
  return {indices[0], indices[1], indices[2]};
}

Vec3 normalOf(Vec3 a, Vec3 b, Vec3 c) { return crossOf(b - a, c - a); }

// Normals go by the cofactors of what moves points.
Vec3 normalInWorld(const Affine& groundFromItem, Vec3 normal) {
  const auto& [x, z, origin] = groundFromItem;
  return {z.y * normal.x - x.y * normal.z, groundFromItem.determinant() * normal.y,
          x.x * normal.z - z.x * normal.x};
}

uint32_t countMeshTriangles(const v1::Mesh& mesh) {
  const uint32_t vertices = countGroups("positions", mesh.positions(), 3, "vertex");
  if (mesh.indices_size() % 3 != 0)
    fail(ErrorCode::BadInput, "indices: has {} numbers, but each triangle takes 3", mesh.indices_size());
  if (mesh.indices().empty() && vertices % 3 != 0)
    fail(ErrorCode::BadInput, "positions: has {} vertices, but without indices each triangle takes 3",
         vertices);
  return mesh.indices().empty() ? vertices / 3 : static_cast<uint32_t>(mesh.indices_size() / 3);
}

uint32_t cornersOf(const v1::Prisms& prisms, uint32_t prism) {
  if (prisms.corners().empty()) return 4;
  const int index = prisms.corners_size() > 1 ? static_cast<int>(prism) : 0;
  const uint32_t corners = prisms.corners(index);
  if (corners < 3)
    fail(ErrorCode::BadInput, "corners[{}]: a footprint needs at least 3, not {}", index, corners);
  if (corners > kMostCornersOfAPrism)
    fail(ErrorCode::OverLimit, "corners[{}]: {} is past the limit of {}", index, corners,
         kMostCornersOfAPrism);
  return corners;
}

uint32_t countPrisms(const v1::Prisms& prisms) {
  const uint32_t points = countGroups("points", prisms.points(), 2, "corner");
  if (prisms.corners_size() <= 1) {
    const uint32_t each = cornersOf(prisms, 0);
    if (points % each != 0)
      fail(ErrorCode::BadInput, "points: has {} corners, but each prism takes {}", points, each);
    return points / each;
  }
  const auto count = static_cast<uint32_t>(prisms.corners_size());
  uint64_t wanted = 0;
  for (uint32_t prism = 0; prism < count; ++prism) wanted += cornersOf(prisms, prism);
  if (wanted != points)
    fail(ErrorCode::BadInput, "points: has {} corners, but the prisms take {}", points, wanted);
  return count;
}

Column<double> heightColumn(std::string_view field, const Numbers& values, uint32_t count,
                            const double* fallback) {
  checkCoordinates(field, values.data(), 0, values.size());
  return sizeColumn(field, values, count, fallback);
}

}  // namespace

Solid::Solid(const v1::Item& item) : item_(item) {
  if (item.has_mesh()) {
    triangles_ = countMeshTriangles(item.mesh());
  } else {
    prisms_ = countPrisms(item.prisms());
    triangles_ = 3 * static_cast<uint32_t>(item.prisms().points_size() / 2) - 2 * prisms_;
  }
}

void Solid::prepare(const Palette& palette, const Cancellation& cancellation) {
  item_.has_mesh() ? prepareMesh(palette) : preparePrisms(palette, cancellation);
}

template <typename Kind>
void Solid::readColours(const Kind& kind, uint32_t count, const Palette& palette) {
  if (const auto packed = packedColours(kind, count)) {
    rgba_ = *packed;
    return;
  }
  for (int i = 0; i < kind.color_size(); ++i)
    parsedColours_.push_back(palette.colour("color", kind.color(i), i));
  rgba_ = {parsedColours_.data(), parsedColours_.size()};
}

void Solid::prepareMesh(const Palette& palette) {
  const v1::Mesh& mesh = item_.mesh();
  const auto vertices = static_cast<uint32_t>(mesh.positions_size() / 3);
  checkCoordinates("positions", mesh.positions().data(), 0, mesh.positions_size());
  const auto stray = std::ranges::find_if(mesh.indices(), [&](uint32_t index) { return index >= vertices; });
  if (stray != mesh.indices().end()) {
    fail(ErrorCode::BadInput, "indices[{}]: there is no vertex {}; the mesh has {}",
         stray - mesh.indices().begin(), *stray, vertices);
  }
  readColours(mesh, mesh.vertex_colors() ? vertices : triangles_, palette);

  if (!mesh.normals().empty()) {
    if (mesh.shading() != v1::Mesh::SMOOTH)
      fail(ErrorCode::BadInput, "normals: have no use without SMOOTH shading");
    if (mesh.normals_size() != mesh.positions_size())
      fail(ErrorCode::BadInput, "normals: has {} numbers, but positions has {}", mesh.normals_size(),
           mesh.positions_size());
    checkCoordinates("normals", mesh.normals().data(), 0, mesh.normals_size());
  } else if (mesh.shading() == v1::Mesh::SMOOTH) {
    normals_.resize(vertices);
    for (uint32_t triangle = 0; triangle < triangles_; ++triangle) {
      const auto [a, b, c] = verticesOf(mesh, triangle);
      const Vec3 normal = normalOf(vectorAt(mesh.positions(), a), vectorAt(mesh.positions(), b),
                                   vectorAt(mesh.positions(), c));
      for (const uint32_t vertex : {a, b, c}) normals_[vertex] = normals_[vertex] + normal;
    }
  }
}

void Solid::preparePrisms(const Palette& palette, const Cancellation& cancellation) {
  static constexpr double kDefaultBottom = 0;
  const v1::Prisms& prisms = item_.prisms();
  checkCoordinates("points", prisms.points().data(), 0, prisms.points_size());
  top_ = heightColumn("top", prisms.top(), prisms_, nullptr);
  bottom_ = heightColumn("bottom", prisms.bottom(), prisms_, &kDefaultBottom);
  readColours(prisms, prisms_, palette);
  if (!prisms.foot_color().empty()) footRgba_ = palette.colour("footColor", prisms.foot_color());

  firstCorners_.resize(prisms_ + 1);
  for (uint32_t prism = 0; prism < prisms_; ++prism)
    firstCorners_[prism + 1] = firstCorners_[prism] + cornersOf(prisms, prism);
  roofs_ = Buffer<uint32_t>(size_t{3} * (firstCorners_.back() - 2 * prisms_));
  clockwise_ = Buffer<bool>(prisms_);
  parallelFor(prisms_, 4096, [&](size_t begin, size_t end) {
    cancellation.throwIfFired();
    std::vector<Point> corners;
    for (size_t prism = begin; prism < end; ++prism) {
      corners.clear();
      for (size_t i = firstCorners_[prism]; i < firstCorners_[prism + 1]; ++i)
        corners.push_back({prisms.points().data()[2 * i], prisms.points().data()[2 * i + 1]});
      clockwise_[prism] = signedArea(corners) > 0;
      triangulate(corners, &roofs_[3 * (firstCorners_[prism] - 2 * prism)], cancellation);
    }
  });
}

uint32_t Solid::instanceOf(uint32_t triangle) const {
  if (item_.has_mesh()) return triangle;
  const auto after =
      std::partition_point(firstCorners_.begin(), firstCorners_.end(), [&](const uint32_t& first) {
        return firstTriangleOf(static_cast<uint32_t>(&first - firstCorners_.data())) <= triangle;
      });
  return static_cast<uint32_t>(after - firstCorners_.begin()) - 1;
}

void Solid::lower(IndexRange triangles, const Sight& sight, DepthMaker& maker, Shape* shapes) const {
  if (item_.has_mesh()) return lowerMesh(triangles, sight, maker, shapes);
  std::fill(shapes + triangles.begin, shapes + triangles.end, Shape{});
  for (uint32_t prism = instanceOf(triangles.begin); firstTriangleOf(prism) < triangles.end; ++prism)
    lowerPrism(prism, triangles, sight, maker, shapes);
}

__attribute__((flatten)) void Solid::lowerMesh(IndexRange triangles, const Sight& sight, DepthMaker& maker,
                                               Shape* shapes) const {
  const v1::Mesh& mesh = item_.mesh();
  const Stance& stance = sight.stance();
  const Lens& lens = sight.lens();
  const double mirroring = stance.groundFromItem.determinant() < 0 ? -1 : 1;
  for (uint32_t triangle = triangles.begin; triangle < triangles.end; ++triangle) {
    const std::array<uint32_t, 3> vertices = verticesOf(mesh, triangle);
    const auto corner = [&](int i) { return stance.world(vectorAt(mesh.positions(), vertices[i])); };
    const std::array world{corner(0), corner(1), corner(2)};
    const Vec3 normal = normalOf(world[0], world[1], world[2]);
    const double facing = lens.perspective ? dotOf(normal, lens.origin - world[0]) : normal.y;
    shapes[triangle] = {};
    if (mesh.cull_back() && facing * mirroring <= 0) continue;

    // Both sides are lit alike.
    const Vec3 outward = facing < 0 ? normal * -1 : normal;
    Shade shade = mesh.shading() == v1::Mesh::FLAT ? Shade(lens.daylight, unitOf(outward), stance.opacity)
                                                   : Shade(stance.opacity);
    std::array<uint32_t, 3> rgba{};
    for (size_t i = 0; i < 3; ++i) {
      if (mesh.shading() == v1::Mesh::SMOOTH) {
        const Vec3 own =
            normalInWorld(stance.groundFromItem,
                          normals_.empty() ? vectorAt(mesh.normals(), vertices[i]) : normals_[vertices[i]]);
        shade = Shade(lens.daylight, unitOf(own) * (dotOf(own, outward) < 0 ? -1 : 1), stance.opacity);
      } else if (i > 0 && !mesh.vertex_colors()) {
        rgba[i] = rgba[0];
        continue;
      }
      rgba[i] = shade(rgba_[mesh.vertex_colors() ? vertices[i] : triangle]);
    }
    shapes[triangle] = maker.triangle({lens(world[0]), lens(world[1]), lens(world[2])}, rgba,
                                      lens.dropTo((world[0].y + world[1].y + world[2].y) / 3));
  }
}

// Only the faces that the eye sees from outside are drawn, so a translucent prism is one pane thick all over.
void Solid::lowerPrism(uint32_t prism, IndexRange triangles, const Sight& sight, DepthMaker& maker,
                       Shape* shapes) const {
  const Stance& stance = sight.stance();
  const Lens& lens = sight.lens();
  const uint32_t corners = firstCorners_[prism + 1] - firstCorners_[prism];
  const double* points = item_.prisms().points().data() + size_t{2} * firstCorners_[prism];
  const auto cornerAt = [&](size_t corner, double y) {
    return stance.world({points[2 * corner], y, points[2 * corner + 1]});
  };
  const double low = std::min(bottom_[prism], top_[prism]);
  const double high = std::max(bottom_[prism], top_[prism]);
  const uint32_t firstWall = firstTriangleOf(prism);
  const uint32_t firstOfEnd = firstWall + 2 * corners;

  const double sense = clockwise_[prism] == (stance.groundFromItem.determinant() > 0) ? 1 : -1;
  const uint32_t wallsEnd = lens.perspective ? std::min(triangles.end, firstOfEnd) : 0;
  const double wallDrop = lens.dropTo(0.5 * (low + high));
  for (uint32_t wall = (std::max(triangles.begin, firstWall) - firstWall) / 2;
       firstWall + 2 * wall < wallsEnd; ++wall) {
    const Vec3 from = cornerAt(wall, bottom_[prism]);
    const Vec3 to = cornerAt(wall + 1 == corners ? 0 : wall + 1, bottom_[prism]);
    const Vec3 outward = Vec3{to.z - from.z, 0, from.x - to.x} * sense;
    if (dotOf(outward, lens.origin - from) <= 0) continue;
    const Shade shade(lens.daylight, unitOf(outward), stance.opacity);
    const uint32_t head = shade(rgba_[prism]);
    const uint32_t foot = footRgba_ ? shade(*footRgba_) : head;
    const Projected fromFoot = lens(from);
    const Projected toHead = lens({to.x, top_[prism], to.z});
    const uint32_t first = firstWall + 2 * wall;
    if (first >= triangles.begin)
      shapes[first] = maker.triangle({fromFoot, lens({from.x, top_[prism], from.z}), toHead},
                                     {foot, head, head}, wallDrop);
    if (first + 1 < triangles.end)
      shapes[first + 1] = maker.triangle({fromFoot, toHead, lens(to)}, {foot, head, foot}, wallDrop);
  }

  const bool fromAbove = !lens.perspective || lens.origin.y > high;
  if (!fromAbove && lens.origin.y >= low) return;
  const double y = fromAbove ? high : low;
  const uint32_t rgba = Shade(lens.daylight, {0, fromAbove ? 1.0 : -1.0, 0}, stance.opacity)(
      y == top_[prism] ? rgba_[prism] : footRgba_.value_or(rgba_[prism]));
  for (uint32_t triangle = std::max(triangles.begin, firstOfEnd);
       triangle < std::min(triangles.end, firstTriangleOf(prism + 1)); ++triangle) {
    const uint32_t* roof = &roofs_[size_t{3} * (firstCorners_[prism] - 2 * prism + triangle - firstOfEnd)];
    shapes[triangle] =
        maker.triangle({lens(cornerAt(roof[0], y)), lens(cornerAt(roof[1], y)), lens(cornerAt(roof[2], y))},
                       {rgba, rgba, rgba}, lens.dropTo(y));
  }
}

}  // namespace karat
