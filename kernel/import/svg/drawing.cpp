#include "kernel/import/svg/drawing.h"

#include <algorithm>

#include "kernel/import/svg/values.h"
#include "kernel/scene/blur.h"
#include "kernel/scene/vector/path_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat::svg {
namespace {

bool sameTransform(const Affine& a, const Affine& b) {
  return a.xAxis.x == b.xAxis.x && a.xAxis.y == b.xAxis.y && a.yAxis.x == b.yAxis.x &&
         a.yAxis.y == b.yAxis.y && a.origin.x == b.origin.x && a.origin.y == b.origin.y;
}

Box mapped(const Affine& transform, const Box& box) {
  return isEmpty(box) ? Box{} : transformedBox(transform, box);
}

void writeSigma(Point sigma, Numbers& numbers) {
  numbers.Add(sigma.x);
  if (sigma.y != sigma.x) numbers.Add(sigma.y);
}

template <typename Rect>
void writeSides(const Box& box, Rect& rect) {
  rect.set_x(box.low.x);
  rect.set_y(box.low.y);
  rect.set_width(sizeOf(box).x);
  rect.set_height(sizeOf(box).y);
}

bool isSolid(const v1::Paint& paint) {
  if (paint.has_opacity() || paint.has_pattern()) return false;
  if (paint.has_rgba()) return (paint.rgba() & 0xff) == 0xff;
  return std::ranges::all_of(paint.has_linear() ? paint.linear().stops() : paint.radial().stops(),
                             [](const v1::Stop& stop) { return stop.color().ends_with("ff"); });
}

bool isSolidItem(const v1::Item& item) {
  if (item.has_path()) return isSolid(item.path().fill()) && isSolid(item.path().stroke().paint());
  if (item.has_text()) return isSolid(item.text().fill()) && isSolid(item.text().stroke().paint());
  const v1::Group& group = item.group();
  return item.has_group() && !group.has_opacity() && !group.has_mask() && !group.has_blur() &&
         !group.has_shadow() && std::ranges::all_of(group.items(), isSolidItem);
}

// The paint of an item that blends only once.
v1::Paint* onlyPaintOf(v1::Item& item) {
  if (!item.has_path() || item.path().has_fill() == item.path().has_stroke()) return nullptr;
  v1::Path& path = *item.mutable_path();
  return path.has_fill() ? path.mutable_fill() : path.mutable_stroke()->mutable_paint();
}

}  // namespace

Box united(Box a, const Box& b) {
  if (isEmpty(b)) return a;
  a.include(b.low);
  a.include(b.high);
  return a;
}

Box intersected(const Box& a, const Box& b) {
  const Box both{{std::max(a.low.x, b.low.x), std::max(a.low.y, b.low.y)},
                 {std::min(a.high.x, b.high.x), std::min(a.high.y, b.high.y)}};
  return isEmpty(both) ? Box{} : both;
}

Drawing Drawing::rectangle(const Box& box, uint32_t rgba) {
  Drawing drawing;
  if (!hasArea(box) || (rgba & 0xff) == 0) return drawing;
  v1::Path& path = *drawing.add().mutable_path();
  writeRect(box, *path.mutable_rect());
  path.mutable_fill()->set_rgba(rgba);
  drawing.ink = box;
  return drawing;
}

bool Drawing::solid() const {
  return std::ranges::all_of(pieces_, [](const Piece& piece) { return isSolidItem(*piece.item); });
}

size_t Drawing::bytes() const {
  size_t total = 0;
  for (const Piece& piece : pieces_) total += sizeof piece + piece.item->ByteSizeLong();
  return total;
}

Drawing Drawing::copy() const {
  Drawing twin;
  twin.box = box;
  twin.ink = ink;
  twin.depth_ = depth_;
  twin.blends_ = blends_;
  for (const Piece& piece : pieces_)
    twin.pieces_.push_back({piece.transform, std::make_unique<v1::Item>(*piece.item), piece.stage});
  return twin;
}

v1::Item& Drawing::add(const Affine& transform, int depth) {
  // Its transform will take a group.
  depth_ = std::max(depth_, depth + 1);
  pieces_.push_back({transform, std::make_unique<v1::Item>()});
  return *pieces_.back().item;
}

bool Drawing::sharesClip(const Piece& a, const Piece& b) {
  return a.onlyClips && b.onlyClips && sameTransform(a.transform, b.transform) &&
         a.item->group().clip_path().SerializeAsString() == b.item->group().clip_path().SerializeAsString();
}

void Drawing::append(Drawing&& other) {
  box = united(box, other.box);
  ink = united(ink, other.ink);
  depth_ = std::max(depth_, other.depth_);
  blends_ = blends_ || other.blends_;
  // Plots give each of thousands of marks the same clip, which is then drawn only once.
  if (!empty() && other.pieces_.size() == 1 && sharesClip(pieces_.back(), other.pieces_[0])) {
    Items& items = *pieces_.back().item->mutable_group()->mutable_items();
    for (v1::Item& item : *other.pieces_[0].item->mutable_group()->mutable_items()) items.Add()->Swap(&item);
    return;
  }
  if (pieces_.empty()) pieces_.swap(other.pieces_);
  std::ranges::move(other.pieces_, std::back_inserter(pieces_));
}

void Drawing::transform(const Affine& outer) {
  if (sameTransform(outer, {})) return;
  box = mapped(outer, box);
  ink = mapped(outer, ink);
  for (Piece& piece : pieces_) piece.transform = outer * piece.transform;
}

void Drawing::clear() {
  pieces_.clear();
  ink = {};
  depth_ = 0;
  blends_ = false;
}

v1::Group& Drawing::groupFor(Stage stage) {
  blends_ = false;
  Piece& first = pieces_.front();
  const bool inItsSpace = stage >= Stage::Opacity || sameTransform(first.transform, {});
  if (pieces_.size() != 1 || first.stage == Stage::None || first.stage >= stage || !inItsSpace) {
    auto item = std::make_unique<v1::Item>();
    std::move(*this).moveInto(*item->mutable_group()->mutable_items());
    pieces_.push_back({{}, std::move(item)});
    ++depth_;
  }
  pieces_.front().stage = stage;
  pieces_.front().onlyClips = false;
  return *pieces_.front().item->mutable_group();
}

v1::Path& Drawing::addClipPath() {
  const bool blended = blends_;
  v1::Group& group = groupFor(Stage::Clip);
  pieces_.front().onlyClips = !blended && !group.has_blur() && !group.has_shadow() && !group.isolate();
  return *group.mutable_clip_path();
}

void Drawing::blur(Point sigma, bool linearLight) {
  if (empty() || (sigma.x == 0 && sigma.y == 0)) return;
  v1::Blur& blur = *groupFor(Stage::Blur).mutable_blur();
  writeSigma(sigma, *blur.mutable_sigma());
  blur.set_linear_light(linearLight);
  ink = ink.grown(sigma * kBlurReach);
}

void Drawing::shadow(Point offset, Point sigma, uint32_t rgba) {
  if (empty()) return;
  v1::Shadow& shadow = *groupFor(Stage::Shadow).mutable_shadow();
  shadow.set_dx(offset.x);
  shadow.set_dy(offset.y);
  writeSigma(sigma, *shadow.mutable_sigma());
  shadow.set_color(colourText(rgba));
  ink = united(ink, Box{ink.low + offset, ink.high + offset}.grown(sigma * kBlurReach));
}

void Drawing::clip(const Box& region) {
  if (empty() || region.contains(ink)) return;
  ink = intersected(ink, region);
  if (!hasArea(ink)) return clear();
  writeRect(region, *addClipPath().mutable_rect());
}

void Drawing::clip(Drawing&& shapes) {
  if (empty() || shapes.pieces_.size() != 1 || !shapes.pieces_[0].item->has_path())
    return mask(std::move(shapes));
  isolate();
  const Affine& placing = shapes.pieces_[0].transform;
  v1::Path& path = *shapes.pieces_[0].item->mutable_path();
  if (path.has_rect() && path.rect().radius().empty() && placing.keepsAxes() && !path.hard_edges())
    return clip(shapes.ink);
  if (!sameTransform(placing, {})) {
    Outline outline;
    readOutline(path, outline);
    path.clear_outline();
    writeOutline(outline, placing, path);
  }
  path.clear_fill();
  addClipPath().Swap(&path);
  ink = intersected(ink, shapes.ink);
  if (isEmpty(ink)) clear();
}

void Drawing::mask(Drawing&& content, const Masking& masking) {
  if (!masking.invert) ink = intersected(ink, content.ink);
  if (isEmpty(ink)) clear();
  if (empty() || content.empty()) return;
  v1::Mask& mask = *groupFor(Stage::Mask).mutable_mask();
  mask.set_kind(masking.kind);
  mask.set_invert(masking.invert);
  if (masking.gain != 1) mask.set_gain(masking.gain);
  depth_ = std::max(depth_, content.depth_ + 1);
  std::move(content).moveInto(*mask.mutable_items());
}

void Drawing::fade(double opacity) {
  if (opacity == 0) clear();
  if (empty() || opacity == 1) return;
  if (v1::Paint* paint = pieces_.size() == 1 ? onlyPaintOf(*pieces_[0].item) : nullptr) {
    paint->set_opacity(opacity * (paint->has_opacity() ? paint->opacity() : 1));
  } else {
    groupFor(Stage::Opacity).set_opacity(opacity);
  }
}

void Drawing::blend(v1::Group::Blend mode) {
  if (empty() || mode == v1::Group::NORMAL) return;
  groupFor(Stage::Blend).set_blend(mode);
  blends_ = true;
}

void Drawing::isolate() {
  if (blends_) groupFor(Stage::Blur).set_isolate(true);
}

void Drawing::moveInto(Items& items) && {
  // Neighbours that have one transform share a group.
  v1::Group* shared = nullptr;
  const Affine* sharedTransform = nullptr;
  for (Piece& piece : pieces_) {
    if (sameTransform(piece.transform, {}) || piece.item->has_group()) {
      if (piece.item->has_group())
        writeTransform(piece.transform, *piece.item->mutable_group()->mutable_transform());
      items.AddAllocated(piece.item.release());
      shared = nullptr;
      continue;
    }
    if (!shared || !sameTransform(piece.transform, *sharedTransform)) {
      shared = items.Add()->mutable_group();
      sharedTransform = &piece.transform;
      writeTransform(piece.transform, *shared->mutable_transform());
    }
    shared->mutable_items()->AddAllocated(piece.item.release());
  }
  pieces_.clear();
}

void writeTransform(const Affine& transform, Numbers& terms) {
  if (sameTransform(transform, {})) return;
  const auto& [x, y, origin] = transform;
  const std::array all{x.x, x.y, y.x, y.y, origin.x, origin.y};
  terms.Add(all.begin(), all.end());
}

void writeOutline(const Outline& outline, const Affine& transform, v1::Path& path) {
  // In the order of Outline's verbs.
  constexpr std::array kVerbs{v1::PackedPath::MOVE, v1::PackedPath::LINE, v1::PackedPath::CONIC,
                              v1::PackedPath::CUBIC, v1::PackedPath::CLOSE};
  v1::PackedPath& packed = *path.mutable_packed();
  const auto room = [](auto& field, size_t count) {
    field.Reserve(static_cast<int>(count));
    return field.AddNAlreadyReserved(static_cast<int>(count));
  };
  std::ranges::transform(outline.verbs(), room(*packed.mutable_verbs(), outline.verbs().size()),
                         [&](Outline::Verb verb) { return kVerbs[static_cast<size_t>(verb)]; });
  double* next = room(*packed.mutable_points(), 2 * outline.points().size());
  for (const Point point : outline.points()) {
    const Point placed = transform(point);
    *next++ = placed.x;
    *next++ = placed.y;
  }
  packed.mutable_weights()->Add(outline.weights().begin(), outline.weights().end());
}

void writeRect(const Box& box, v1::Rect& rect) { writeSides(box, rect); }
void writeRect(const Box& box, v1::RoundedRect& rect) { writeSides(box, rect); }

std::string colourText(uint32_t rgba) { return fmt::format("#{:08x}", rgba); }

uint32_t faded(uint32_t rgba, double opacity) {
  return (rgba & 0xffffff00) | static_cast<uint32_t>(std::round((rgba & 0xff) * opacity));
}

}  // namespace karat::svg
