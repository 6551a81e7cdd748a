#include "kernel/scene/vector/path_item.h"

#include "kernel/base/scratch.h"
#include "kernel/outline/path_data.h"
#include "kernel/scene/vector/brushes.h"

namespace karat {
namespace {

// A checked column of points.
class PointColumn {
 public:
  PointColumn(std::string_view field, const Numbers& numbers)
      : numbers_(numbers.data()), size_(countGroups(field, numbers, 2, "point")) {
    checkCoordinates(field, numbers_, 0, 2 * size_);
  }

  size_t size() const { return size_; }
  Point operator[](size_t i) const { return {numbers_[2 * i], numbers_[2 * i + 1]}; }

 private:
  const double* numbers_;
  size_t size_;
};

void readPacked(const v1::PackedPath& packed, Outline& outline) {
  constexpr std::array<size_t, 6> kPointsOfVerb{1, 1, 2, 3, 0, 2};
  const PointColumn points("packed.points", packed.points());
  size_t needed = 0;
  for (int i = 0; i < packed.verbs_size(); ++i) {
    const auto verb = static_cast<size_t>(packed.verbs(i));
    if (verb >= kPointsOfVerb.size()) fail(ErrorCode::BadInput, "packed.verbs[{}]: is not a verb", i);
    needed += kPointsOfVerb[verb];
  }
  if (!packed.verbs().empty() && packed.verbs(0) != v1::PackedPath::MOVE) {
    fail(ErrorCode::BadInput, "packed.verbs[0]: a path starts with MOVE");
  }
  if (needed != points.size()) {
    fail(ErrorCode::BadInput, "packed.points: has {} points, but the verbs take {}", points.size(), needed);
  }
  if (const auto conics = std::ranges::count(packed.verbs(), int{v1::PackedPath::CONIC});
      conics != packed.weights_size()) {
    fail(ErrorCode::BadInput, "packed.weights: has {} values for {} conics", packed.weights_size(), conics);
  }
  for (int i = 0; i < packed.weights_size(); ++i) {
    if (!(packed.weights(i) >= 0.7 && packed.weights(i) <= 1))
      fail(ErrorCode::BadInput, "packed.weights[{}]: {} is not from 0.7 to 1", i, packed.weights(i));
  }

  size_t next = 0;
  int nextWeight = 0;
  for (const int verb : packed.verbs()) {
    switch (verb) {
      case v1::PackedPath::MOVE:
        outline.moveTo(points[next]);
        break;
      case v1::PackedPath::LINE:
        outline.lineTo(points[next]);
        break;
      case v1::PackedPath::QUAD:
        outline.quadTo(points[next], points[next + 1]);
        break;
      case v1::PackedPath::CONIC:
        outline.conicTo(points[next], points[next + 1], packed.weights(nextWeight++));
        break;
      case v1::PackedPath::CUBIC:
        outline.cubicTo(points[next], points[next + 1], points[next + 2]);
        break;
      default:
        outline.close();
    }
    next += kPointsOfVerb[static_cast<size_t>(verb)];
  }
}

void readRoundedRect(const v1::RoundedRect& rect, Outline& outline) {
  const int given = rect.radius_size();
  if (given != 0 && given != 1 && given != 4) {
    fail(ErrorCode::BadInput, "rect.radius: has {} values; give one for all corners, or four", given);
  }
  std::array<double, 4> radii{};
  for (int i = 0; i < 4 && given != 0; ++i) radii[i] = checkedSize("rect.radius", rect.radius(i % given));
  outline.addRoundedRect({checkedCoordinate("rect.x", rect.x()), checkedCoordinate("rect.y", rect.y())},
                         {checkedSize("rect.width", rect.width()), checkedSize("rect.height", rect.height())},
                         radii);
}

void readEllipse(const v1::Ellipse& ellipse, Outline& outline) {
  const double rx = checkedSize("ellipse.rx", ellipse.rx());
  outline.addEllipse(
      {checkedCoordinate("ellipse.cx", ellipse.cx()), checkedCoordinate("ellipse.cy", ellipse.cy())},
      {rx, ellipse.has_ry() ? checkedSize("ellipse.ry", ellipse.ry()) : rx});
}

void readPolyline(const PointColumn& points, Outline& outline) {
  if (points.size() == 0) return;
  outline.moveTo(points[0]);
  // One point is a line of no length, so that its caps show.
  for (size_t i = points.size() == 1 ? 0 : 1; i < points.size(); ++i) outline.lineTo(points[i]);
}

void readCubics(const PointColumn& points, Outline& outline) {
  if (points.size() == 0) return;
  if (points.size() % 3 != 1 || points.size() == 1) {
    fail(ErrorCode::BadInput, "cubics.points: has {} points; give a start, then three for each curve",
         points.size());
  }
  outline.moveTo(points[0]);
  for (size_t i = 1; i < points.size(); i += 3) outline.cubicTo(points[i], points[i + 1], points[i + 2]);
}

StrokeStyle readStrokeStyle(const v1::Stroke& stroke) {
  StrokeStyle style;
  if (stroke.has_width()) style.width = checkedSize("width", stroke.width());
  if (stroke.cap() == v1::Stroke::ROUND) style.cap = StrokeStyle::Cap::Round;
  if (stroke.cap() == v1::Stroke::SQUARE) style.cap = StrokeStyle::Cap::Square;
  if (stroke.join() == v1::Stroke::Join::ROUND) style.join = StrokeStyle::Join::Round;
  if (stroke.join() == v1::Stroke::Join::BEVEL) style.join = StrokeStyle::Join::Bevel;
  if (stroke.join() == v1::Stroke::Join::MITER_CLIP) style.join = StrokeStyle::Join::MiterClip;
  if (stroke.has_miter_limit()) style.miterLimit = checkedSize("miterLimit", stroke.miter_limit());
  if (style.miterLimit < 1) fail(ErrorCode::BadInput, "miterLimit: {} is less than 1", style.miterLimit);
  style.dashes = {stroke.dashes().data(), static_cast<size_t>(stroke.dashes_size())};
  if (const auto count = static_cast<uint32_t>(style.dashes.size()); count != 0) {
    checkSizes("dashes", {style.dashes.data(), count}, {0, count});
  }
  style.dashOffset = checkedCoordinate("dashOffset", stroke.dash_offset());
  return style;
}

// Calls draw(style, brush), unless the stroke is invisible.
template <typename Draw>
void withStroke(const v1::Stroke& stroke, const VectorJob& job, Draw draw) {
  under([] { return "stroke"; },
        [&] {
          const StrokeStyle style = readStrokeStyle(stroke);
          if (!stroke.has_paint()) fail(ErrorCode::BadInput, "paint: is required");
          const Brush brush = under([] { return "paint"; }, [&] { return brushFor(stroke.paint(), job); });
          if (brush.alpha > 0) draw(style, brush);
        });
}

}  // namespace

void readOutline(const v1::Path& path, Outline& outline) {
  outline.clear();
  switch (path.outline_case()) {
    case v1::Path::kD:
      return under([] { return "d"; }, [&] { parsePathData(path.d(), kLargestNumber, outline); });
    case v1::Path::kPacked:
      return readPacked(path.packed(), outline);
    case v1::Path::kRect:
      return readRoundedRect(path.rect(), outline);
    case v1::Path::kEllipse:
      return readEllipse(path.ellipse(), outline);
    case v1::Path::kPolyline:
      return readPolyline({"polyline.points", path.polyline().points()}, outline);
    case v1::Path::kPolygon:
      readPolyline({"polygon.points", path.polygon().points()}, outline);
      return outline.close();
    case v1::Path::kCubics:
      return readCubics({"cubics.points", path.cubics().points()}, outline);
    case v1::Path::OUTLINE_NOT_SET:
      fail(ErrorCode::BadInput, ": needs one of d, packed, rect, ellipse, polyline, polygon and cubics");
  }
}

double leastFilledPixels(const v1::Path& path, const Affine& canvasFromItem, const PixelRect& clip) {
  const v1::Ellipse& ellipse = path.ellipse();
  const v1::RoundedRect& rect = path.rect();
  const Point radii = path.has_rect() ? Point{rect.width() / 2, rect.height() / 2}
                                      : Point{ellipse.rx(), ellipse.has_ry() ? ellipse.ry() : ellipse.rx()};
  const Point centre =
      canvasFromItem(path.has_rect() ? Point{rect.x(), rect.y()} + radii : Point{ellipse.cx(), ellipse.cy()});
  // Half the side of a square within the largest circle that fits.
  const double reach = 0.7 * std::min(radii.x, radii.y) * std::abs(canvasFromItem.determinant()) /
                       canvasFromItem.largestScale();
  if (!path.has_fill() || !std::isfinite(centre.x + centre.y + reach)) return 0;
  const auto overlap = [&](double middle, double low, double high) {
    return std::max(std::min(middle + reach, high) - std::max(middle - reach, low), 0.0);
  };
  return overlap(centre.x, clip.left, clip.right) * overlap(centre.y, clip.top, clip.bottom);
}

void lowerItem(const v1::Path& path, const VectorJob& job) {
  lowerPath(
      path, job,
      [&](const Outline& outline, const Brush& brush) {
        fillOutline(outline, job.canvasFromItem, fillRuleOf(path), job.fillsHard(path.hard_edges()), brush,
                    job.sink, job.cancellation);
      },
      [&](const Outline& outline, const StrokeStyle& style, const Brush& brush) {
        strokeOutline(outline, job.canvasFromItem, style, job.strokesHard(path.hard_edges(), style.width),
                      brush, job.sink, job.cancellation);
      });
}

void lowerPath(const v1::Path& path, const VectorJob& job,
               const std::function<void(const Outline&, const Brush&)>& fill,
               const std::function<void(const Outline&, const StrokeStyle&, const Brush&)>& stroke) {
  thread_local Scratch<Outline> ownOutline;
  Outline& outline = *ownOutline;
  readOutline(path, outline);
  if (!path.has_fill() && !path.has_stroke()) fail(ErrorCode::BadInput, ": needs a fill, a stroke or both");

  if (path.has_fill()) {
    const Brush brush = under([] { return "fill"; }, [&] { return brushFor(path.fill(), job); });
    if (brush.alpha > 0) fill(outline, brush);
  }
  if (path.has_stroke())
    withStroke(path.stroke(), job,
               [&](const StrokeStyle& style, const Brush& brush) { stroke(outline, style, brush); });
}

void drawStroke(const Outline& outline, const v1::Stroke& stroke, bool hardEdges, const VectorJob& job) {
  withStroke(stroke, job, [&](const StrokeStyle& style, const Brush& brush) {
    strokeOutline(outline, job.canvasFromItem, style, hardEdges, brush, job.sink, job.cancellation);
  });
}

}  // namespace karat
