#include "kernel/scene/camera/content.h"

#include "kernel/outline/flatten.h"
#include "kernel/scene/camera/cameras.h"
#include "kernel/scene/cells/cells_item.h"
#include "kernel/scene/cells/particles.h"
#include "kernel/scene/lower.h"
#include "kernel/scene/plan.h"
#include "kernel/scene/textures/steps.h"
#include "kernel/scene/vector/path_item.h"

namespace karat {
namespace {

// In pixels. Curves are measured as if the content were about this large.
constexpr double kMeasuringSize = 1000;

// A column, whatever its length.
double valueFor(const Numbers& column, int instance, double fallback) {
  return column.empty() ? fallback : column[instance < column.size() ? instance : 0];
}

class Surveyor {
 public:
  Surveyor(const Stance& stance, const Content::Visit& visit)
      : stance_(stance), itemScale_(stance.itemScale()), visit_(visit) {}

  void point(Vec3 at, double size = 0) const {
    const Vec3 world = stance_.world(at);
    if (!(std::abs(world.x) + std::abs(world.y) + std::abs(world.z) + std::abs(size) <= kLargestNumber))
      return;
    visit_({world, stance_.pixelSizes ? 0 : size * itemScale_, stance_.pixelSizes ? size : 0});
  }
  void point(Point at, double size = 0) const { point(stance_.onGround(at), size); }

  template <typename SizeOf>
  void points(const Numbers& numbers, int dimensions, SizeOf sizeOf) const {
    for (int i = 0; i < numbers.size() / dimensions; ++i)
      point(stance_.pointAt(numbers.data(), dimensions, i), sizeOf(i));
  }
  void points(const Numbers& numbers, int dimensions) const {
    points(numbers, dimensions, [](int) { return 0.0; });
  }

  void quads(const v1::Quads& quads, int dimensions) const {
    points(quads.centers(), dimensions, [&](int i) { return valueFor(quads.radius(), i, 0); });
  }

  void lines(const v1::Lines& lines, int dimensions) const {
    points(lines.points(), dimensions, [&](int i) { return valueFor(lines.width(), i / 2, 1) / 2; });
  }

  void glow(const v1::GlowStroke& stroke, int dimensions) const {
    const double half = stroke.has_width() ? stroke.width() / 2 : 1;
    points(stroke.points(), dimensions, [&](int) { return half; });
    if (stroke.has_path()) outline(stroke.path(), half);
  }

  void outline(const v1::Path& path, double size) const {
    Outline outline;
    readOutline(path, outline);
    if (outline.empty()) return;
    const Box box = outline.bounds({});
    const double scale = kMeasuringSize / std::max(box.longerSide(), 1e-100);
    Polylines polylines;
    flattenOutline(outline, Affine::scaling(scale, scale) * Affine::translation(box.low * -1),
                   {{}, {kMeasuringSize, kMeasuringSize}}, polylines, {});
    for (const Point at : polylines.points) point(box.low + at * (1 / scale), size);
  }

  void rect(const v1::Rect& rect) const {
    box({{rect.x(), rect.y()}, {rect.x() + rect.width(), rect.y() + rect.height()}});
  }

  void box(const Box& box) const {
    if (box.low.x > box.high.x) return;
    for (const Point corner : {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}})
      point(corner);
  }

  void textures(const v1::Textures& textures, const v1::Scene& scene) const {
    const Box whole{{}, sizeOfTextures(textures, scene)};
    if (textures.composites().empty()) box(whole);
    for (const v1::Textures::Composite& composite : textures.composites()) {
      if (!composite.hidden()) composite.has_viewport() ? rect(composite.viewport()) : box(whole);
    }
  }

  void prisms(const v1::Prisms& prisms) const {
    const int count = prisms.points_size() / 2;
    for (int prism = 0, corner = 0; corner < count; ++prism) {
      const int64_t corners =
          prisms.corners().empty() ? 4 : prisms.corners(prism < prisms.corners_size() ? prism : 0);
      const auto end = static_cast<int>(std::clamp<int64_t>(corner + corners, corner + 1, count));
      for (; corner < end; ++corner) {
        for (const double y : {valueFor(prisms.top(), prism, 0), valueFor(prisms.bottom(), prism, 0)})
          point(Vec3{prisms.points(2 * corner), y, prisms.points(2 * corner + 1)});
      }
    }
  }

  // False if the item is not plain.
  bool item(const v1::Item& item) const {
    switch (item.kind_case()) {
      case v1::Item::kQuads:
        quads(item.quads(), 2);
        break;
      case v1::Item::kPoints3D:
        quads(item.points3d(), 3);
        break;
      case v1::Item::kLines:
        lines(item.lines(), 2);
        break;
      case v1::Item::kLines3D:
        lines(item.lines3d(), 3);
        break;
      case v1::Item::kGlowStroke:
        glow(item.glow_stroke(), 2);
        break;
      case v1::Item::kGlowStroke3D:
        glow(item.glow_stroke3d(), 3);
        break;
      case v1::Item::kPath: {
        const v1::Stroke& stroke = item.path().stroke();
        outline(item.path(), !item.path().has_stroke() ? 0 : stroke.has_width() ? stroke.width() / 2 : 0.5);
        break;
      }
      case v1::Item::kMesh:
        points(item.mesh().positions(), 3);
        break;
      case v1::Item::kPrisms:
        prisms(item.prisms());
        break;
      case v1::Item::kLabels:
        points(item.labels().anchors(), 2);
        points(item.labels().anchors3d(), 3);
        break;
      case v1::Item::kText:
        point(Point{item.text().x(), item.text().y()});
        break;
      case v1::Item::kImage:
        rect(item.image().rect());
        break;
      case v1::Item::kBlurredRect:
        rect(item.blurred_rect().rect());
        break;
      default:
        return false;
    }
    return true;
  }

 private:
  const Stance& stance_;
  double itemScale_;
  const Content::Visit& visit_;
};

void visitNodes(const v1::Nodes& nodes, const Stance& stance, const Content::Visit& visit) {
  Surveyor(stance, visit).quads(nodes.quads(), 2);
  Surveyor(stance, visit).quads(nodes.points3d(), 3);
}

}  // namespace

void Content::forEach(const Visit& visit) {
  const Lens unmoved;
  for (const v1::Layer* layer : layers_) {
    for (const v1::Item& item : layer->items()) {
      if (layer->kind() != v1::Layer::OVERLAY || item.has_labels())
        visitItem(item, stanceOfLayer(*layer, unmoved), 0, visit);
    }
  }
}

void Content::visitItem(const v1::Item& item, Stance stance, uint32_t depth, const Visit& visit) {
  if (depth > 2 * kMostGroupDepth) return;
  if (item.sizes() != v1::INHERIT) stance.pixelSizes = item.sizes() == v1::PIXELS;
  try {
    stance.groundFromItem = transformWithin(stance.groundFromItem, item.group().transform());
    visitKind(item, stance, depth + 1, visit);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadInput && error.code() != ErrorCode::OverLimit) throw;
  }
}

void Content::visitKind(const v1::Item& item, const Stance& stance, uint32_t depth, const Visit& visit) {
  if (Surveyor(stance, visit).item(item)) return;
  if (item.has_group()) {
    for (const v1::Item& inner : item.group().items()) visitItem(inner, stance, depth, visit);
  } else if (item.has_cells()) {
    Surveyor(stance, visit).box(boundsOfCells(item.cells(), scene_));
  } else if (item.has_particles()) {
    Surveyor(stance, visit).box(reachOfParticles(item.particles(), scene_));
  } else if (item.has_textures()) {
    Surveyor(stance, visit).textures(item.textures(), scene_);
  } else if (item.has_nodes() || (item.has_graph() && item.graph().style() == v1::Graph::STRAIGHT)) {
    visitNodes(item.has_nodes() ? item.nodes() : item.graph().nodes(), stance, visit);
  } else {
    for (const Part* part : partsOf(item, stance)) {
      if (part->pin.empty()) {
        visitItem(*part->item, stance, depth, visit);
      } else {
        Surveyor(stance, visit)
            .point(stance.pointAt(part->pin.data(), static_cast<int>(part->pin.size()), 0));
      }
    }
  }
}

const std::vector<const Part*>& Content::partsOf(const v1::Item& item, const Stance& stance) {
  const auto [known, fresh] = parts_.try_emplace(&item);
  if (!fresh) return known->second;
  if (!expander_) {
    v1::View atRest;
    atRest.set_effects(v1::Effects::NONE);
    expander_.emplace(scene_, atRest, palette_.emplace(scene_, view_.time()), false);
  }

  // How finely an edge is flattened depends on the zoom, which is still to be found. Perspective, from a
  // depth of 1, keeps anything from being culled.
  Box nodes;
  visitNodes(item.graph().nodes(), stance, [&](const Extent& extent) {
    nodes.include({extent.at.x, extent.at.z});
  });
  const Lens rough{.perspective = true,
                   .focal = nodes.longerSide() > 1e-20 ? kMeasuringSize / nodes.longerSide() : 1};
  Stance seen = stance;
  seen.lens = &rough;
  const Place place{.clip = {0, 0, 1, 1}, .stance = &seen};
  if (auto parts = expander_->expand(item, place)) known->second = std::move(*parts);
  return known->second;
}

}  // namespace karat
