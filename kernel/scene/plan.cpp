#include "kernel/scene/plan.h"

#include <algorithm>
#include <numeric>

#include "kernel/scene/camera/kinds.h"
#include "kernel/scene/camera/sight.h"
#include "kernel/scene/item.h"
#include "kernel/scene/lower.h"
#include "kernel/scene/planner.h"
#include "kernel/scene/vector/regions.h"
#include "kernel/scene/viewport.h"

namespace karat {
namespace {

static_assert(v1::Group::NORMAL == kNormal && v1::Group::HUE == kHue && v1::Group::ADD == kAdd);

// Rectangles stay upright under it, though perhaps on their side.
bool keepsUpright(const Affine& transform) {
  return transform.keepsAxes() || (transform.xAxis.x == 0 && transform.yAxis.y == 0);
}

template <typename Batch>
bool hasSoftEdges(const Batch& batch) {
  return std::ranges::any_of(batch.aa(), [](double aa) { return aa > 1; });
}

// Whether a blend mode, its own or one inside it, reads what lies under it.
bool readsBackdrop(const v1::Item& item) {
  const v1::Group& group = item.group();
  if (group.blend() != v1::Group::NORMAL) return true;
  return !isolates(group) && !group.has_blur() && !group.has_shadow() &&
         std::ranges::any_of(group.items(), readsBackdrop);
}

// Growing by steps would touch twice the fresh memory, which is most of what planning many items costs.
template <typename T>
void makeRoom(std::vector<T>& list, size_t more) {
  if (list.size() + more > list.capacity()) list.reserve(std::max(list.size() + more, 2 * list.capacity()));
}

MaskStyle readMaskStyle(const v1::Mask& mask) {
  constexpr double kMostGain = 1e6;
  return {(mask.kind() != v1::Mask::ALPHA ? kMaskByLuminance : 0) |
              (mask.kind() == v1::Mask::LINEAR_LUMINANCE ? kMaskInLinearLight : 0) |
              (mask.invert() ? kMaskInverted : 0),
          mask.has_gain() ? checkedSize("gain", mask.gain(), kMostGain) : 1};
}

}  // namespace

template <typename Added>
void Planner::addEach(const Items& items, const Place& place, const PathLink& holder,
                      const TurnedClips& clips, Added added) {
  makeRoom(plan_.canvases[place.canvas].steps, items.size());
  const std::vector<PlainItem> plain =
      clips.empty() ? findPlainItems(items, place) : std::vector<PlainItem>();
  for (int i = 0; i < items.size(); ++i) {
    if (plain.empty() || plain[i].kind == v1::Item::KIND_NOT_SET) {
      addItem(items[i], place, {&holder, i}, clips);
    } else {
      addPlainItem(items[i], plain[i], place, holder, i);
    }
    added(i);
  }
}

void Planner::addPlainItem(const v1::Item& item, PlainItem plain, const Place& place, const PathLink& holder,
                           int index) {
  // Written in place, which takes half the time of a copy.
  Step& step = plan_.canvases[place.canvas].steps.emplace_back();
  step.kind = plain.kind == v1::Item::kPath ? Step::Kind::Vector : Step::Kind::Batch;
  step.place = &place;
  step.item = &item;
  step.path = {&holder, index, nullptr, plain.kind};
  step.shapes.end = plain.instances;
  step.intensity = intensity();
  countInstances(plain.instances, step.path, plain.kind == v1::Item::kLines ? "points" : "centers");
}

Plan Planner::run(const v1::Scene& scene, const v1::View& view, PlanOptions options) && {
  picking_ = options.picking;
  Viewport viewport = viewportOf(scene, view);
  plan_.finish = options.bare ? Finish{.frame = viewport.target} : readFinish(scene, view);
  hdr_ = scene.hdr();
  linear_ = plan_.finish.hdr;
  // From here on a pixel is a sample.
  viewport.target.width *= plan_.finish.samples;
  viewport.target.height *= plan_.finish.samples;
  viewport.scale *= plan_.finish.samples;
  plan_.expander->supersample(plan_.finish.samples);
  plan_.background = scene.background().empty() ? 0 : palette_.colour("background", scene.background());
  const Canvas& frame = plan_.canvases.emplace_back(Canvas{viewport.target.bounds()});
  const Place& whole = keep({Affine::scaling(viewport.scale, viewport.scale), frame.bounds});

  viewScale_ = viewport.scale;
  plan_.lenses = readCameras(scene, view, palette_);

  std::vector<int> order(scene.layers().size());
  std::iota(order.begin(), order.end(), 0);
  for (const int layer : order)
    at({nullptr, layer}, [&] { checkedCoordinate("z", scene.layers(layer).z()); });
  std::ranges::stable_sort(order, {}, [&](int layer) { return scene.layers(layer).z(); });

  for (const int index : order) {
    const v1::Layer& layer = scene.layers(index);
    const PathLink& path = keep({nullptr, index});
    const Place& place =
        enterLayer(layer, layer.has_clip() ? clipped(whole, layer.clip(), path) : whole, path);
    makeRoom(plan_.commands, layer.items_size());
    auto next = static_cast<uint32_t>(frame.steps.size());
    addEach(layer.items(), place, path, {}, [&](int item) {
      const uint32_t first = std::exchange(next, static_cast<uint32_t>(frame.steps.size()));
      const uint32_t end = next > first && frame.steps.back().kind == Step::Kind::Break ? next - 1 : next;
      plan_.commands.push_back({static_cast<uint32_t>(index), static_cast<uint32_t>(item), {first, end}});
    });
  }
  closeDepthRun();
  plan_.instances += plan_.expander->estimatedInstances();
  return std::move(plan_);
}

void Planner::addMarker(const Place& place, uint style, double alpha) {
  add({.kind = Step::Kind::Marker,
       .number = style,
       .alpha = paintValue(alpha),
       .place = &place,
       .shapes = {0, 1}});
}

const Place& Planner::clipped(const Place& outer, const v1::Rect& clip, const PathLink& path) {
  const Box box = at(path, [&] { return checkedBox("clip", clip); });
  Place place = outer;
  place.clip = outer.inPerspective()
                   ? Sight(outer).pixelsUnder(box, outer.clip)
                   : pixelsCentredIn(transformedBox(flattened(outer).canvasFromItem, box), outer.clip);
  return keep(place);
}

bool Planner::turnsClips(const Place& place) {
  return place.inPerspective() || !keepsUpright(flattened(place).canvasFromItem);
}

void Planner::addItems(const Items& items, const Place& place, const PathLink& holder,
                       const TurnedClips& clips) {
  if (++depth_ > kMostGroupDepth) {
    fail(ErrorCode::OverLimit, "{}: groups, masks and patterns nest more than {} deep", holder.text(),
         kMostGroupDepth);
  }
  addEach(items, place, keep(holder), clips, [](int /*index*/) {});
  --depth_;
}

void Planner::addItem(const v1::Item& item, const Place& outer, const PathLink& given, TurnedClips clips) {
  const PathLink* original = plan_.expander->pathOf(item);
  const PathLink& path = original ? *original : given;
  if (item.kind_case() == v1::Item::KIND_NOT_SET) {
    fail(ErrorCode::BadInput, "{}: is empty; give it lines, quads, a path, text or another kind",
         path.text());
  }
  if (item.has_animation()) {
    const Part* posed = at(path, [&] { return &plan_.expander->pose(item, &keep(path)); });
    return addPart(*posed, outer, keep(path), std::move(clips));
  }
  if (outer.stance && addWithNewStance(item, outer, path, clips)) return;
  const Place& place = item.has_clip() ? clipped(outer, item.clip(), path) : outer;
  if (item.has_clip() && turnsClips(place))
    clips.push_back({.kind = Step::Kind::ClipRect, .place = &place, .item = &item, .path = path});
  const PathLink kindPath{path.parent, path.index, nullptr, item.kind_case()};
  const size_t compositesBefore = plan_.composites.size();
  const double outerIntensity = intensity_;
  if (item.has_intensity()) intensity_ = at(path, [&] { return intensityWithin(item); });
  if (!clips.empty() && readsBackdrop(item)) {
    addGroup(item, place, kindPath, clips);
  } else {
    onLayer(!clips.empty(), place, kNormal, 1, [&] {
      addKind(item, place, kindPath);
      maskByClips(clips, place);
    });
  }
  intensity_ = outerIntensity;
  if (plan_.composites.size() > compositesBefore && !openRun_ && !picking_)
    add({.kind = Step::Kind::Break, .place = &place, .path = path, .shapes = {0, 1}});
}

double Planner::intensityWithin(const v1::Item& item) const {
  if (!hdr_) fail(ErrorCode::BadInput, R"(intensity: needs an HDR scene; give the scene "hdr": true)");
  const double whole = intensity_ * checkedSize("intensity", item.intensity(), kMostIntensity);
  if (whole > kMostIntensity)
    fail(ErrorCode::OverLimit, "intensity: with those around it, is past the limit of {}", kMostIntensity);
  return whole;
}

void Planner::addPart(const Part& part, const Place& place, const PathLink& whole, TurnedClips clips) {
  const PathLink path{&keep({.parent = &whole, .field = part.field, .part = &part})};
  if (part.pin.empty()) return addItem(*part.item, place, path, std::move(clips));
  pinnedAt(part.pin, place, whole, [&](const Place& pinned) { addItem(*part.item, pinned, path); });
}

void Planner::maskByClips(const TurnedClips& clips, const Place& place) {
  for (const Step& clip : clips) maskBy(place, [&] { add(clip); });
}

void Planner::addKind(const v1::Item& item, const Place& place, const PathLink& path) {
  if (place.stance && isAlwaysAPicture(item)) return addPicture(item, place, path);
  if (const auto parts = at(path, [&] { return plan_.expander->expand(item, place); })) {
    const PathLink& whole = keep(path);
    for (const Part* part : *parts) addPart(*part, place, whole);
    return;
  }
  if (place.stance ? !item.has_group() : item.has_labels() || dimensionsOf(item) == 3)
    return addProjected(item, place, path);
  Step step{.kind = Step::Kind::Vector, .place = &place, .item = &item, .path = path};
  switch (item.kind_case()) {
    case v1::Item::kLines:
      return addBatch(item.lines(), "points", step);
    case v1::Item::kQuads:
      return addBatch(item.quads(), "centers", step);
    case v1::Item::kGlowStroke:
      step.number = nextLadder(path);
      return addCounted(item.glow_stroke(), "points", step, !item.glow_stroke().has_path());
    case v1::Item::kGroup:
      return addGroup(item, place, path, {});
    case v1::Item::kTextures:
      return addTextures(item.textures(), place, path);
    case v1::Item::kPath:
      return addPainted(step, item.path().fill(), item.path().stroke().paint(),
                        v1::Paint::default_instance());
    case v1::Item::kText:
      return withEffects(place, path, nullptr,
                         item.text().has_glow() && plan_.expander->effects() ? &item.text().glow() : nullptr,
                         "glow", [&](const Place& inner) {
                           step.place = &inner;
                           addPainted(step, item.text().fill(), item.text().stroke().paint(),
                                      item.text().halo().paint());
                         });
    default:
      return add(step);
  }
}

template <typename Batch>
void Planner::addBatch(const Batch& batch, const char* column, Step step) {
  const Place& outer = *step.place;
  if (outer.canvasFromItem.keepsShapes() || !hasSoftEdges(batch) || !isVisible(outer) || picking_)
    return addCounted(batch, column, step, true);
  // Outlines would lose a soft edge, which takes well to being drawn evenly and then stretched.
  const double scale = outer.canvasFromItem.largestScale();
  const Offscreen offscreen = at(step.path, [&] { return resampledOffscreen(outer, {scale, scale}, {}); });
  step.place = &openCanvas(offscreen, TargetFormat::Float, step.path);
  addCounted(batch, column, step, true);
  addComposite(outer, {step.place->canvas, offscreen.outerFromCanvas}, step.path);
}

template <typename Kind>
void Planner::addCounted(const Kind& kind, const char* column, Step step, bool suitsBatch) {
  const uint32_t count = at(step.path, [&] { return countShapes(kind); });
  countInstances(count, step.path, column);
  if (suitsBatch && step.place->suitsBatches()) {
    step.kind = Step::Kind::Batch;
    step.shapes = {0, count};
  }
  add(step);
}

void Planner::countInstances(uint32_t count, const PathLink& path, const char* column) {
  plan_.instances += count;
  if (plan_.instances > kMostInstances)
    fail(ErrorCode::OverLimit, "{}.{}: takes the scene over the limit of {} instances", path.text(), column,
         kMostInstances);
}

uint32_t Planner::nextLadder(const PathLink& path) {
  if (plan_.glowStrokes == kMostGlowStrokes)
    fail(ErrorCode::OverLimit, "{}: takes the scene over the limit of {} glow strokes", path.text(),
         kMostGlowStrokes);
  return plan_.glowStrokes++;
}

void Planner::addGroup(const v1::Item& item, const Place& outer, const PathLink& path,
                       const TurnedClips& clips) {
  const v1::Group& group = item.group();
  if (!v1::Group::Blend_IsValid(group.blend()))
    fail(ErrorCode::BadInput, "{}.blend: is not a blend mode", path.text());
  const double opacity =
      at(path, [&] { return group.has_opacity() ? checkedShare("opacity", group.opacity()) : 1; });
  Place moved = outer;
  if (outer.stance) {
    moved.stance = at(path, [&] { return &stanceOfGroup(group, outer, opacity); });
  } else {
    moved.canvasFromItem = at(path, [&] { return transformWithin(outer.canvasFromItem, group.transform()); });
  }
  if (opacity == 0) moved.clip = {};
  // So that nothing is traced or blurred only to be cut away.
  if (group.has_clip_path() && !moved.inPerspective()) {
    moved.clip = at({&path, -1, "clipPath"}, [&] {
      return pixelsNear(group.clip_path(), flattened(moved).canvasFromItem, moved.clip);
    });
  }
  const Place& place = keep(moved);
  // In a run of depth, the stance carries its opacity.
  const bool isolated = isolates(group) && !(outer.stance && outer.stance->inDepth);

  onLayer(isolated, place, group.blend(), opacity, [&] {
    withEffects(place, path, group.has_blur() ? &group.blur() : nullptr,
                group.has_shadow() ? &group.shadow() : nullptr, "shadow", [&](const Place& inner) {
                  addGroupItems(item, inner, [&](const Place& within) {
                    addItems(group.items(), within, path, isolated ? TurnedClips{} : clips);
                  });
                });
    if (isolated) maskByClips(clips, place);
    if (group.has_clip_path()) {
      maskBy(place, [&] {
        add({.kind = Step::Kind::ClipPath,
             .place = &place,
             .item = &item,
             .path = {&keep(path), -1, "clipPath"}});
      });
    }
    if (group.has_mask()) {
      const PathLink maskPath{&keep(path), -1, "mask"};
      maskBy(
          place, [&] { addItems(group.mask().items(), place, maskPath); },
          at(maskPath, [&] { return readMaskStyle(group.mask()); }));
    }
  });
}

void Planner::withEffects(const Place& outer, const PathLink& path, const v1::Blur* blur,
                          const v1::Shadow* shadow, const char* shadowField, const DrawAt& draw) {
  if (!blur && !shadow) return draw(outer);
  Effects effects = at(path, [&] { return readEffects(blur, shadow, shadowField, palette_); });
  if (picking_) return draw(outer);
  if (!isVisible(outer)) return draw(keep({outer.canvasFromItem, {}, outer.canvas, outer.stance}));
  // Under a camera they work on the screen, at the size that they have at its target.
  if (outer.stance) {
    for (Point* size : {&effects.sigma, &effects.shadowSigma, &effects.shadowOffset})
      *size = *size * outer.stance->pixelsPerSize(outer.stance->lens->distance);
  }

  const Offscreen offscreen = at(path, [&] { return offscreenFor(outer, effects); });
  const Place& inner = openCanvas(
      offscreen, blur && blur->linear_light() && !linear_ ? TargetFormat::LinearFloat : TargetFormat::Float,
      path);
  draw(outer.stance ? withStance(inner, *outer.stance) : inner);
  if (shadow) {
    const Affine shift = Affine::translation(outer.canvasFromItem.vector(effects.shadowOffset));
    addComposite(outer,
                 {inner.canvas, shift * offscreen.outerFromCanvas, offscreen.onCanvas(effects.shadowSigma),
                  effects.shadowColour},
                 path);
  }
  addComposite(outer, {inner.canvas, offscreen.outerFromCanvas, offscreen.onCanvas(effects.sigma)}, path);
}

void Planner::addPainted(Step step, const v1::Paint& fill, const v1::Paint& stroke, const v1::Paint& halo) {
  if (fill.has_pattern() || stroke.has_pattern() || halo.has_pattern()) {
    PatternTargets& targets = plan_.patterns.emplace_back();
    step.patterns = &targets;
    const Place flat = flattened(*step.place);
    Place filled = flat;
    if (fill.has_pattern() && step.item->has_path()) {
      filled.clip =
          at(step.path, [&] { return pixelsNear(step.item->path(), filled.canvasFromItem, filled.clip); });
    }
    addPattern(fill, filled, {&keep(step.path), -1, "fill"}, targets);
    addPattern(stroke, flat, {&keep(step.path), -1, "stroke.paint"}, targets);
    addPattern(halo, flat, {&keep(step.path), -1, "halo.paint"}, targets);
  }
  add(step);
}

void Planner::addPattern(const v1::Paint& paint, const Place& outer, const PathLink& paintPath,
                         PatternTargets& targets) {
  if (!paint.has_pattern()) return;
  const PathLink path{&keep(paintPath), -1, "pattern"};
  const Place space{at(paintPath, [&] { return transformWithin(outer.canvasFromItem, paint.transform()); }),
                    outer.clip};
  // Repeats within repeats would multiply without end.
  const std::optional<PatternCanvas> tile =
      at(path, [&] { return patternCanvas(space, paint.pattern(), repeats_ > 4); });
  if (!tile) return addItems(paint.pattern().items(), keep({outer.canvasFromItem, {}, outer.canvas}), path);

  const auto canvas = static_cast<uint32_t>(plan_.canvases.size());
  plan_.canvases.push_back(
      {.bounds = tile->bounds, .format = TargetFormat::Float, .path = path, .shrinking = tile->shrinking});
  const size_t outerRepeats = std::exchange(repeats_, repeats_ * tile->repeats.size());
  for (const Place& repeat : tile->repeats)
    addItems(paint.pattern().items(), keep({repeat.canvasFromItem, repeat.clip, canvas}), path);
  repeats_ = outerRepeats;

  std::vector<uint32_t>& patterns = plan_.canvases[outer.canvas].patterns;
  targets.tiles[&paint] = {
      static_cast<uint32_t>(patterns.size()), static_cast<uint32_t>(tile->bounds.right / tile->shrinking),
      static_cast<uint32_t>(tile->bounds.bottom / tile->shrinking), tile->outerFromTexture};
  patterns.push_back(canvas);
}

const Place& Planner::openCanvas(const Offscreen& offscreen, TargetFormat format, const PathLink& path) {
  plan_.canvases.push_back({.bounds = offscreen.bounds, .format = format, .path = path});
  return keep({offscreen.canvasFromItem, offscreen.bounds, static_cast<uint32_t>(plan_.canvases.size() - 1)});
}

void Planner::addComposite(const Place& place, const Composite& composite, const PathLink& path) {
  add({.kind = Step::Kind::Composite,
       .number = static_cast<uint32_t>(plan_.composites.size()),
       .place = &place,
       .path = path,
       .shapes = {0, 1}});
  plan_.composites.push_back(composite);
}

const PathLink* PathLink::partLink() const {
  const PathLink* outermost = nullptr;
  for (const PathLink* link = this; link; link = link->parent) {
    if (link->part) outermost = link;
  }
  return outermost;
}

std::string PathLink::text() const {
  if (const PathLink* link = partLink(); link && link != this) return link->text();
  std::string path = parent ? parent->text() : fmt::format("layers[{}]", index);
  if (parent && index >= 0) path += fmt::format(".items[{}]", index);
  // Reflection takes a millisecond to start, which only an error can spare.
  if (kind != 0) path += fmt::format(".{}", v1::Item::descriptor()->FindFieldByNumber(kind)->json_name());
  return field ? fmt::format("{}.{}", path, field) : path;
}

Plan planScene(const v1::Scene& scene, const v1::View& view, Palette& palette, PlanOptions options) {
  return Planner(palette, std::make_unique<Expander>(scene, view, palette, options.estimating))
      .run(scene, view, options);
}

}  // namespace karat
