#include "kernel/scene/camera/drape.h"

#include "kernel/scene/camera/labels.h"
#include "kernel/scene/camera/sight.h"
#include "kernel/scene/vector/path_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// A band's far edge is shrunk by this, and down the rows by its square, which bilinear sampling still hides.
constexpr double kMostDepthRatio = 1.25;
constexpr double kWidestBand = 24'000;
constexpr double kBandMargin = 2;

// Holds all of its ink. Nothing if that is not easily known.
std::optional<Box> reachOnGround(const v1::Item& item) {
  if (item.has_path()) {
    Outline outline;
    readOutline(item.path(), outline);
    const v1::Stroke& stroke = item.path().stroke();
    const double margin = (stroke.has_width() ? stroke.width() : 1) * std::max(stroke.miter_limit(), 4.0);
    return outline.empty()
               ? Box{{}, {}}
               : outline.bounds({}).grown(item.path().has_stroke() ? Point{margin, margin} : Point{});
  }
  if (item.image().has_rect()) return checkedBox("rect", item.image().rect());
  if (item.has_blurred_rect()) {
    const double margin = kBlurredRectReach * item.blurred_rect().sigma();
    return checkedBox("rect", item.blurred_rect().rect()).grown({margin, margin});
  }
  const v1::Text& text = item.text();
  if (!item.has_text() || text.has_glow() || text.has_stroke()) return std::nullopt;
  const double margin = roughReachOf(text, text.text().size(), text.has_size() ? text.size() : 16);
  return Box{{text.x(), text.y()}, {text.x(), text.y()}}.grown({margin, margin});
}

Vec3 withoutNearness(const Projected& seen) { return {seen.x, seen.y, seen.w}; }

// The ground, measured from under the eye: across the picture, and away up it.
class GroundGrid {
 public:
  explicit GroundGrid(const Sight& sight) {
    const Lens& lens = sight.lens();
    const Vec3 right = unitOf(crossOf(lens.rowY, lens.rowW));
    const Affine gridFromGround = Affine{{right.x, -right.z}, {right.z, right.x}, {}} *
                                  Affine::translation({-lens.origin.x, -lens.origin.z});
    gridFromItem_ = gridFromGround * sight.stance().groundFromItem;
    across_ = withoutNearness(sight.along({right.x, 0, right.z}));
    away_ = withoutNearness(sight.along({-right.z, 0, right.x}));
    const Vec3 foot = withoutNearness(lens({lens.origin.x, sight.stance().ground, lens.origin.z}));
    const double volume = dotOf(across_, crossOf(away_, foot));
    if (!(std::abs(volume) > 1e-200)) return;
    rows_ = {crossOf(away_, foot) * (1 / volume), crossOf(foot, across_) * (1 / volume),
             crossOf(across_, away_) * (1 / volume)};
  }

  // One over the depth. It is not positive beyond the horizon.
  double closenessOfRow(int32_t row) const { return rows_[2].y * (row + 0.5) + rows_[2].z; }

  DrapedBand band(const PixelRect& pixels) const {
    Box box;
    for (const int32_t row : {pixels.top, pixels.bottom - 1}) {
      for (const int32_t column : {pixels.left, pixels.right - 1}) {
        const Vec3 centre{column + 0.5, row + 0.5, 1};
        box.include(Point{dotOf(rows_[0], centre), dotOf(rows_[1], centre)} * (1 / closenessOfRow(row)));
      }
    }
    const int32_t nearest = rows_[2].y > 0 ? pixels.bottom - 1 : pixels.top;
    const double closeness = closenessOfRow(nearest);
    // The signs keep the band the way up that it is seen.
    const auto fitting = [](double scale, double length) {
      return std::copysign(std::min(std::abs(scale), kWidestBand / std::max(length, 1e-100)), scale);
    };
    const Affine scaling =
        Affine::scaling(fitting(across_.x * closeness, box.high.x - box.low.x),
                        fitting((away_.y - (nearest + 0.5) * away_.z) * closeness, box.high.y - box.low.y));
    const Box canvas = transformedBox(scaling, box).grown({kBandMargin + 0.5, kBandMargin + 0.5});
    const Affine canvasFromGrid = Affine::translation(canvas.low * -1) * scaling;
    const auto rowOf = [&](const Vec3& row, double scale, double shift) {
      return (row * scale + rows_[2] * shift) * (1 / closeness);
    };
    const Vec3 x = rowOf(rows_[0], scaling.xAxis.x, -canvas.low.x);
    const Vec3 y = rowOf(rows_[1], scaling.yAxis.y, -canvas.low.y);
    return {pixels,
            {pixelsTouching({{}, canvas.high - canvas.low}, {0, 0, INT16_MAX, INT16_MAX}),
             canvasFromGrid * gridFromItem_},
            {{{x.x, y.x}, {x.y, y.y}, {x.z, y.z}}, rows_[2].y / closeness, rows_[2].z / closeness}};
  }

 private:
  Affine gridFromItem_;
  Vec3 across_;  // where its axes go on the canvas: x, y and w
  Vec3 away_;
  std::array<Vec3, 3> rows_;  // of the way back
};

}  // namespace

std::vector<DrapedBand> bandsFor(const v1::Item& item, const Place& place) {
  const Sight sight(place);
  const std::optional<Box> reach = reachOnGround(item);
  const PixelRect pixels = reach ? sight.pixelsUnder(*reach, place.clip) : place.clip;
  if (pixels.empty()) return {};
  const GroundGrid grid(sight);
  const auto shows = [&](int32_t row) {
    return grid.closenessOfRow(row) > 1e-30 && grid.closenessOfRow(row) <= 1 / kNearPlane;
  };

  std::vector<DrapedBand> bands;
  for (int32_t top = pixels.top, end = top + 1; top < pixels.bottom; top = end++) {
    if (!shows(top)) continue;
    const double first = grid.closenessOfRow(top);
    while (end < pixels.bottom && shows(end) && grid.closenessOfRow(end) < first * kMostDepthRatio &&
           first < grid.closenessOfRow(end) * kMostDepthRatio)
      ++end;
    bands.push_back(grid.band({pixels.left, top, pixels.right, end}));
  }
  return bands;
}

}  // namespace karat
