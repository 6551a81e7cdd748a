// The Planner's part under cameras: it decides how each item reaches the canvas, and opens and closes runs of
// depth. A run holds solids and billboards as they are, and each other flat item as a layer of its own.
#include "kernel/scene/camera/billboards.h"
#include "kernel/scene/camera/drape.h"
#include "kernel/scene/camera/kinds.h"
#include "kernel/scene/camera/labels.h"
#include "kernel/scene/camera/solids.h"
#include "kernel/scene/item.h"
#include "kernel/scene/planner.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// Labels are drawn as if on a plane in front of all else.
constexpr float kDropOfLabels = -1e30f;

bool isPlainColour(const v1::Paint& paint) {
  return paint.has_color() || paint.has_rgba() || paint.kind_case() == v1::Paint::KIND_NOT_SET;
}

bool onlyFades(const v1::Group& group) {
  return !group.isolate() && group.blend() == v1::Group::NORMAL && !group.has_clip_path() &&
         !group.has_mask() && !group.has_blur() && !group.has_shadow();
}

// For a picture, whose sizes can only be in its own units. One that is not valid stays as it is, for its
// error.
void scaleSizes(v1::Item& item, double factor) {
  const auto scaled = [&](double size) {
    return size > 0 && size <= kLargestNumber ? std::min(size * factor, kLargestNumber) : size;
  };
  if (item.has_blurred_rect()) {
    v1::BlurredRect& rect = *item.mutable_blurred_rect();
    rect.set_radius(scaled(rect.radius()));
    return rect.set_sigma(scaled(rect.sigma()));
  }
  v1::Stroke& stroke = *item.mutable_path()->mutable_stroke();
  stroke.set_width(scaled(stroke.has_width() ? stroke.width() : 1));
  stroke.set_dash_offset(stroke.dash_offset() * factor);
  for (double& dash : *stroke.mutable_dashes()) dash = scaled(dash);
}

}  // namespace

const Place& Planner::withStance(Place place, const Stance& stance) {
  place.stance = &plan_.stances.emplace_back(stance);
  return keep(place);
}

const Place& Planner::enterLayer(const v1::Layer& layer, const Place& onScreen, const PathLink& path) {
  const Lens* lens = nullptr;
  if (!layer.camera().empty()) {
    const auto found = plan_.lenses.find(layer.camera());
    if (found == plan_.lenses.end()) {
      fail(ErrorCode::BadInput, R"({}.camera: the scene has no camera named "{}")", path.text(),
           layer.camera().substr(0, 64));
    }
    lens = &found->second;
    at(path, [&] { checkedCoordinate("ground", layer.ground()); });
  }
  overlayAnchors_.reset();
  if (!lens || layer.kind() == v1::Layer::OVERLAY) {
    closeDepthRun();
    if (lens) overlayAnchors_ = stanceOfLayer(layer, *lens);
    return onScreen;
  }

  Stance stance = stanceOfLayer(layer, *lens);
  stance.hides =
      layer.kind() == v1::Layer::MAP_3D ||
      (layer.kind() == v1::Layer::MAP_2D &&
       std::ranges::any_of(layer.items(), [](const v1::Item& item) { return holdsDepth(item, false); }));
  // Only a run knows of fog.
  stance.inDepth = stance.hides || (layer.kind() == v1::Layer::MAP_2D && lens->haze);
  const Place& place = withStance(onScreen, stance);
  if (openRun_ && openRun_->stance->lens == lens && openRun_->stance->hides && stance.hides) return place;
  closeDepthRun();
  if (stance.inDepth) openDepthRun(place);
  return place;
}

void Planner::openDepthRun(const Place& place) {
  Place whole = place;
  // Later layers may join it, with other clips.
  if (place.canvas == 0 && depth_ == 0) whole.clip = plan_.canvases[0].bounds;
  openRun_ = &keep(whole);
  plan_.depthRuns.push_back({place.canvas});
}

void Planner::closeDepthRun() {
  if (!openRun_) return;
  plan_.depthRuns.back().endStep = static_cast<uint32_t>(plan_.canvases[openRun_->canvas].steps.size());
  add({.kind = Step::Kind::EndOfDepth,
       .deep = true,
       .place = std::exchange(openRun_, nullptr),
       .shapes = {0, 1}});
}

void Planner::inDepthRun(const Place& place, const DrawAt& draw) {
  if (place.stance->inDepth) return draw(place);
  Stance stance = *place.stance;
  stance.inDepth = true;
  const Place& inner = withStance(place, stance);
  openDepthRun(inner);
  draw(inner);
  closeDepthRun();
}

void Planner::beginStretch(std::optional<float> drop) {
  DepthRun& run = plan_.depthRuns.back();
  if (!run.stretches.empty() && run.stretches.back().drop == drop) return;
  run.stretches.push_back({static_cast<uint32_t>(plan_.canvases[run.canvas].steps.size()), drop});
}

void Planner::onLayerInDepth(const Place& place, const DrawAt& draw) {
  const Stance& stance = *place.stance;
  if (!stance.inDepth) return draw(place);
  beginStretch(stance.onTop ? kDropOfLabels
                            : depthTerm(stance.lens->dropTo(stance.pin ? stance.pin->y : stance.ground)));
  addMarker(place, kPushLayer);
  draw(withStance(place, {stance.lens, stance.groundFromItem, stance.ground, stance.pixelSizes}));
  add({.kind = Step::Kind::Marker, .deep = true, .number = kLayerInDepth, .place = &place, .shapes = {0, 1}});
}

bool Planner::addWithNewStance(const v1::Item& item, const Place& outer, const PathLink& path,
                               const TurnedClips& clips) {
  Stance stance = *outer.stance;
  const auto addAt = [&](const Place& place) { addItem(item, place, path, clips); };
  if (item.sizes() != v1::INHERIT && stance.pixelSizes != (item.sizes() == v1::PIXELS)) {
    stance.pixelSizes = !stance.pixelSizes;
    addAt(withStance(outer, stance));
    return true;
  }
  if (!stance.inDepth) return false;

  const v1::Group& group = item.group();
  const bool clipsByMask = !clips.empty() || (item.has_clip() && turnsClips(outer));
  if (!clipsByMask && onlyFades(group) && !isolates(group)) return false;
  if (!holdsDepth(item, true)) {
    onLayerInDepth(outer, addAt);
    return true;
  }
  // Solids that only fade stay in the run, as translucent ones.
  if (!clipsByMask && onlyFades(group)) return false;

  // A tile has one depth target, so the run must pause for a picture that needs its own.
  const Place& paused = *openRun_;
  closeDepthRun();
  const double opacity = std::exchange(stance.opacity, 1);
  stance.inDepth = false;
  onLayer(opacity < 1, outer, kNormal, opacity, [&] { addAt(withStance(outer, stance)); });
  openDepthRun(paused);
  return true;
}

const Stance& Planner::stanceOfGroup(const v1::Group& group, const Place& outer, double opacity) {
  Stance& stance = plan_.stances.emplace_back(*outer.stance);
  stance.groundFromItem = transformWithin(stance.groundFromItem, group.transform());
  if (!outer.inPerspective()) transformWithin(flattened(outer).canvasFromItem, group.transform());
  if (stance.inDepth) stance.opacity *= opacity;
  return stance;
}

void Planner::addGroupItems(const v1::Item& item, const Place& place, const DrawAt& draw) {
  if (place.stance && place.stance->hides && holdsDepth(item, false)) return inDepthRun(place, draw);
  draw(place);
}

void Planner::addProjected(const v1::Item& item, const Place& place, const PathLink& path) {
  if (item.has_labels()) return addLabels(item, place, path);
  if (!place.stance) fail(ErrorCode::BadInput, "{}: needs a layer that lies under a camera", path.text());
  if (isSolid(item)) return addSolid(item, place, path);
  if (dimensionsOf(item) == 3) return addBillboards(item, place, path);

  const Stance& stance = *place.stance;
  if (!stance.pixelSizes && !place.inPerspective()) return addPicture(item, place, path);
  if (item.has_lines() || item.has_quads() || item.has_glow_stroke()) return addBillboards(item, place, path);
  if (item.has_text() && stance.pixelSizes) {
    const Point anchor = at(path, [&] {
      return Point{checkedCoordinate("x", item.text().x()), checkedCoordinate("y", item.text().y())};
    });
    return pinnedAt(std::array{anchor.x, anchor.y}, place, path, [&](const Place& pinned) {
      Place inner = pinned;
      inner.canvasFromItem = pinned.canvasFromItem * Affine::translation(anchor * -1);
      addKind(item, keep(inner), path);
    });
  }
  const v1::Path& outline = item.path();
  const bool exact = place.inPerspective()
                         ? isPlainColour(outline.fill()) && isPlainColour(outline.stroke().paint())
                         : outline.has_stroke();
  if (!item.has_path() || !exact) return addPicture(item, place, path);
  onLayerInDepth(place, [&](const Place& inner) {
    addPainted({.kind = Step::Kind::Vector, .place = &inner, .item = &item, .path = path}, outline.fill(),
               outline.stroke().paint(), v1::Paint::default_instance());
  });
}

void Planner::addBillboards(const v1::Item& item, const Place& place, const PathLink& path) {
  const Stance& stance = *place.stance;
  const int dimensions = dimensionsOf(item);
  const bool lines = item.has_lines() || item.has_lines3d();
  const bool markers = item.has_quads() || item.has_points3d();
  Step step{.kind = Step::Kind::Batch,
            .deep = stance.inDepth || (lines && Billboards::taper(stance)),
            .place = &place,
            .item = &item,
            .path = path};
  const v1::GlowStroke& glow = dimensions == 3 ? item.glow_stroke3d() : item.glow_stroke();
  step.shapes.end = at(path, [&] {
    if (lines) return countShapes(dimensions == 3 ? item.lines3d() : item.lines(), dimensions);
    if (markers) return countShapes(dimensions == 3 ? item.points3d() : item.quads(), dimensions);
    if (dimensions == 3 && glow.has_path())
      fail(ErrorCode::BadInput, "path: is flat; give points, or use glowStroke");
    return countShapes(glow, dimensions);
  });
  countInstances(step.shapes.end, path, markers ? "centers" : "points");
  if (!lines && !markers) step.number = nextLadder(path);
  if (glow.has_path()) step.kind = Step::Kind::Vector;
  if (stance.inDepth)
    beginStretch(dimensions == 3 ? std::nullopt
                                 : std::optional(depthTerm(stance.lens->dropTo(stance.ground))));
  add(step);
}

void Planner::addSolid(const v1::Item& item, const Place& place, const PathLink& path) {
  auto solid = at(path, [&] { return std::make_shared<Solid>(item); });
  const uint32_t triangles = solid->triangleCount();
  countInstances(triangles, path, item.has_mesh() ? "positions" : "points");
  plan_.solids.push_back({std::move(solid), path});
  inDepthRun(place, [&](const Place& inner) {
    beginStretch(std::nullopt);
    add({.kind = Step::Kind::Batch,
         .deep = true,
         .number = static_cast<uint32_t>(plan_.solids.size() - 1),
         .place = &inner,
         .item = &item,
         .path = path,
         .shapes = {0, triangles}});
  });
}

void Planner::addLabels(const v1::Item& item, const Place& place, const PathLink& path) {
  static const Lens unmoved;
  const v1::Labels& labels = item.labels();
  const uint32_t count = at(path, [&] { return countLabels(labels); });
  countInstances(count, path, "text");
  if (!place.stance && !overlayAnchors_ && !labels.anchors3d().empty())
    fail(ErrorCode::BadInput, "{}.anchors3d: needs a layer that lies under a camera", path.text());
  Stance stance = place.stance ? *place.stance : overlayAnchors_.value_or(Stance{&unmoved});

  const auto draw = [&](const Place& given) {
    Place onScreen = given;
    onScreen.stance = nullptr;
    const auto number = static_cast<uint32_t>(plan_.labels.size());
    plan_.labels.push_back(
        std::make_shared<LabelSet>(LabelSet{labels, path, keep(onScreen), stance, viewScale_}));
    const bool glows = labels.style().has_glow() && plan_.expander->effects();
    withEffects(plan_.labels.back()->place, path, nullptr, glows ? &labels.style().glow() : nullptr,
                "style.glow", [&](const Place& inner) {
                  for (uint32_t first = 0; first < std::max(count, 1U); first += kLabelsPerStep) {
                    add({.kind = Step::Kind::Vector,
                         .number = number,
                         .firstInstance = first,
                         .place = &inner,
                         .item = &item,
                         .path = path});
                  }
                });
  };
  stance.onTop = true;
  place.stance ? onLayerInDepth(withStance(place, stance), draw) : draw(place);
}

void Planner::addPicture(const v1::Item& given, const Place& place, const PathLink& path) {
  const v1::Item* item = &given;
  if (place.stance->pixelSizes && (given.has_blurred_rect() || given.path().has_stroke())) {
    v1::Item& copy = plan_.resized.emplace_back(given);
    const Stance& stance = *place.stance;
    scaleSizes(copy, 1 / std::clamp(stance.pixelsPerUnit(stance.lens->distance), 1e-30, 1e30));
    item = &copy;
  }
  onLayerInDepth(place, [&](const Place& outer) {
    if (!outer.inPerspective()) return addKind(*item, keep(flattened(outer)), path);
    Place onScreen = outer;
    onScreen.stance = nullptr;
    const std::vector<DrapedBand> bands = at(path, [&] { return bandsFor(*item, outer); });
    for (const DrapedBand& band : bands) {
      const Place& inner = openCanvas(band.offscreen, TargetFormat::Float, path);
      addKind(*item, inner, path);
      onScreen.clip = band.pixels;
      addComposite(keep(onScreen), {.canvas = inner.canvas, .foreshortening = band.foreshortening}, path);
    }
    // What cannot be seen is still checked.
    onScreen.clip = {};
    if (bands.empty()) addKind(*item, keep(onScreen), path);
  });
}

void Planner::pinnedAt(std::span<const double> pin, const Place& place, const PathLink& path,
                       const DrawAt& draw) {
  if (!place.stance) {
    if (pin.size() == 3) fail(ErrorCode::BadInput, "{}: needs a layer that lies under a camera", path.text());
    Place moved = place;
    moved.canvasFromItem = place.canvasFromItem * Affine::translation({pin[0], pin[1]});
    return draw(keep(moved));
  }
  Stance stance = *place.stance;
  stance.pin = stance.pointAt(pin.data(), static_cast<int>(pin.size()), 0);
  const Projected seen = (*stance.lens)(stance.world(*stance.pin));
  onLayerInDepth(withStance(place, stance), [&](const Place& outer) {
    constexpr double kFurthestPin = 1e20;
    Place upright = outer;
    upright.stance = nullptr;
    const double scale = seen.inFront() ? stance.pixelsPerSize(seen.w) : HUGE_VAL;
    if (scale < kFurthestPin && std::abs(seen.x) + std::abs(seen.y) < kFurthestPin * seen.w) {
      upright.canvasFromItem = outer.canvasFromItem * Affine{{scale, 0}, {0, scale}, seen.point()};
    } else {
      upright.clip = {};
    }
    draw(keep(upright));
  });
}

}  // namespace karat
