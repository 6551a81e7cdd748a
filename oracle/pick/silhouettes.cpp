#include "oracle/pick/silhouettes.h"

#include "kernel/cpu/cpu_lane.h"
#include "kernel/pixel/depth_record.h"
#include "kernel/scene/camera/depth_order.h"

namespace karat {
namespace {

constexpr int kPickCellShift = 5;
constexpr uint kLowByte = 0xff;

uint kindOf(const Shape& shape) { return shape.style & kKindMask; }

// The list is this picker's own, so its records may be changed in place.
template <typename Record>
Record& recordAt(DrawList& list, float address) {
  return const_cast<Record&>(*list.side->as<Record>(addressIn(address)));
}

// The word whose upper bytes hold a glow segment's ladder; null for any other shape.
uint* ladderWordOf(Shape& shape, DrawList& list) {
  if (kindOf(shape) == kGlowSegment) return &shape.style;
  if (kindOf(shape) != kInDepth) return nullptr;
  uint& word = recordAt<DepthRecord>(list, shape.reach).kind;
  return (word & kDeepKindMask) == kDeepGlow ? &word : nullptr;
}

bool readsTarget(const Shape& shape, DrawList& list) {
  return kindOf(shape) <= kSolid && (shape.style & kPainted) != 0 &&
         recordAt<PaintRecord>(list, shape.girth).kind == kTarget;
}

}  // namespace

Silhouettes::Silhouettes(Inspection& inspection, const PixelRect& region,
                         const std::function<bool(uint32_t)>& pickable, const Cancellation& cancellation)
    : list_(inspection.list), side_(*list_.side), cancellation_(cancellation), grid_{region, kPickCellShift} {
  framePass_ = list_.passes.back();
  offscreenPasses_.assign(list_.passes.begin(), list_.passes.end() - 1);
  assignRoles(pickable);

  // Sorting moves shapes, so each carries its first place through it, where its alpha was.
  std::vector<float> alphas(list_.shapes.size());
  for (uint32_t i = 0; i < alphas.size(); ++i)
    alphas[i] = std::exchange(list_.shapes[i].alpha, std::bit_cast<float>(i));
  sortByDepth(inspection.plan, list_);
  for (Shape& shape : list_.shapes) {
    const uint32_t origin = origins_.emplace_back(std::bit_cast<uint32_t>(shape.alpha));
    shape.alpha = alphas[origin];
  }
  for (uint32_t i = framePass_.shapes.begin; i < framePass_.shapes.end; ++i) {
    Shape& shape = list_.shapes[i];
    if (roles_[origins_[i]] == Role::LeftOut) setBounds(shape, {});
    if (roles_[origins_[i]] == Role::Candidate && !boundsOf(shape).empty()) makeOpaque(shape);
  }

  std::optional<Bins> bins =
      binShapes({list_.shapes.data(), framePass_.shapes.end}, grid_, size_t{1} << 28, cancellation);
  if (!bins)
    fail(ErrorCode::OverLimit, "pixels: lie too far apart in so crowded a scene; ask for fewer at once");
  bins_ = std::move(*bins);
  ladders_ = std::move(list_.ladders);
  shapes_ = std::move(list_.shapes);
}

// Backward, so that a mask's pop is met before the shapes that draw it.
void Silhouettes::assignRoles(const std::function<bool(uint32_t)>& pickable) {
  roles_.assign(list_.shapes.size(), Role::Structure);
  std::vector<bool> inMask{false};
  for (uint32_t i = framePass_.shapes.end; i-- > framePass_.shapes.begin;) {
    Shape& shape = list_.shapes[i];
    const uint kind = kindOf(shape);
    if (kind == kPushLayer) {
      inMask.pop_back();
    } else if (kind > kPushLayer && kind != kInDepth) {
      inMask.push_back(inMask.back() || kind == kMaskLayer);
      if (inMask.back()) continue;
      shape.style = kind;
      shape.alpha = 1;
      if (kind == kLayerInDepth) recordAt<DepthRecord>(list_, shape.reach).kind &= ~kInHaze;
    } else if (!inMask.back() && !boundsOf(shape).empty()) {
      roles_[i] = pickable(i) ? Role::Candidate : Role::LeftOut;
      if (kind == kInDepth && recordAt<DepthRecord>(list_, shape.reach).kind == kDeepEnd)
        roles_[i] = Role::Structure;
    }
  }
}

void Silhouettes::makeOpaque(Shape& shape) {
  shape.alpha = 1;
  if (kindOf(shape) == kInDepth)
    recordAt<DepthRecord>(list_, shape.reach).kind &= ~(kInHaze | kHasCornerColours);
  if ((shape.style & kPainted) == 0) return;
  // A picture keeps its holes.
  auto& paint = recordAt<PaintRecord>(list_, shape.girth);
  if (paint.kind == kImage || paint.kind == kTarget || paint.kind == kCells) {
    paint.flags |= kAlphaOnly;
  } else if (paint.kind != kBlurredRect) {
    shape.style &= ~kPainted;
  }
}

// Makes the list one of that pixel alone. Each glow segment gets a ladder of its own, by which it is
// coloured.
void Silhouettes::gather(const PixelRect& pixel) {
  const size_t cell =
      static_cast<size_t>((pixel.top - grid_.region.top) >> kPickCellShift) * grid_.columns() +
      ((pixel.left - grid_.region.left) >> kPickCellShift);
  std::vector<uint32_t> here;
  std::ranges::copy_if(bins_.cell(cell), std::back_inserter(here),
                       [&](uint32_t i) { return !intersect(boundsOf(shapes_[i]), pixel).empty(); });
  const bool needsOffscreen =
      std::ranges::any_of(here, [&](uint32_t i) { return readsTarget(shapes_[i], list_); });
  const auto first = static_cast<uint32_t>(needsOffscreen ? shapes_.size() : 0);
  const auto firstLadder = static_cast<uint32_t>(needsOffscreen ? ladders_.size() : 0);

  list_.shapes = Buffer<Shape>(first + here.size());
  list_.ladders = Buffer<GlowLadder>(firstLadder + here.size());
  std::copy_n(shapes_.data(), first, list_.shapes.data());
  std::copy_n(ladders_.data(), firstLadder, list_.ladders.data());
  candidates_.clear();
  for (uint32_t i = 0, ladder = firstLadder; i < here.size(); ++i) {
    Shape& shape = list_.shapes[first + i] = shapes_[here[i]];
    const uint32_t origin = origins_[here[i]];
    if (roles_[origin] == Role::Candidate) candidates_.push_back({first + i, origin});
    if (!ladderWordOf(shape, list_)) continue;
    if (kindOf(shape) == kInDepth)
      shape.reach = addressAsFloat(side_.write<DepthRecord>({&recordAt<DepthRecord>(list_, shape.reach), 1}));
    uint& word = *ladderWordOf(shape, list_);
    list_.ladders[ladder] = ladders_[word >> 8];
    word = (word & kLowByte) | ladder++ << 8;
  }

  Pass pass = framePass_;
  pass.background = 0;
  pass.shapes = {first, static_cast<uint32_t>(list_.shapes.size())};
  if (!needsOffscreen) pass.inputs.clear();
  list_.targets[pass.target] = {1, 1, TargetFormat::Float, pixel.left, pixel.top};
  list_.passes = needsOffscreen ? offscreenPasses_ : std::vector<Pass>();
  list_.passes.push_back(std::move(pass));
}

void Silhouettes::paint(uint32_t shape, uint32_t rgb) {
  Shape& painted = list_.shapes[shape];
  const uint* word = ladderWordOf(painted, list_);
  if (!word) {
    painted.style = (painted.style & kLowByte) | rgb << 8;
    return;
  }
  // Only the core counts.
  GlowLadder& ladder = list_.ladders[*word >> 8];
  const GlowPass core = ladder.passes[kGlowPassCount - 1];
  std::ranges::fill(ladder.passes, GlowPass{core.rim, core.sharpness, 0});
  ladder.passes[kGlowPassCount - 1] = {
      core.rim, core.sharpness, 1, static_cast<float>(rgb >> 16), static_cast<float>(rgb >> 8 & kLowByte), 0};
}

Silhouettes::Shares Silhouettes::sharesOf(IndexRange first, IndexRange second) {
  for (uint32_t i = 0; i < candidates_.size(); ++i) {
    const auto within = [&](IndexRange range) { return i >= range.begin && i < range.end; };
    paint(candidates_[i].shape, within(first) ? 0xff0000 : within(second) ? 0x00ff00 : 0);
  }
  Shares shares{};
  std::memcpy(&shares, CpuLane().draw(list_, cancellation_).pixels.data(), sizeof shares);
  return shares;
}

// By halving: a shape that fills more than half of what is filled is always in the half with more.
std::optional<uint32_t> Silhouettes::topmostAt(int32_t x, int32_t y) {
  gather({x, y, x + 1, y + 1});
  IndexRange left{0, static_cast<uint32_t>(candidates_.size())};
  if (left.size() == 0) return std::nullopt;
  do {
    const IndexRange earlier{left.begin, left.begin + left.size() / 2};
    const IndexRange later{earlier.end, left.end};
    const Shares shares = sharesOf(earlier, later);
    // Less than half a level could not show in the picture.
    if (shares.first + shares.second < 0.5f && left.size() == candidates_.size()) return std::nullopt;
    left = shares.first > shares.second ? earlier : later;
  } while (left.size() > 1);
  return candidates_[left.begin].origin;
}

}  // namespace karat
