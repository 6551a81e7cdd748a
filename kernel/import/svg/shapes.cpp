#include "kernel/import/svg/shapes.h"

#include "kernel/base/scratch.h"
#include "kernel/import/svg/markers.h"
#include "kernel/import/svg/paints.h"
#include "kernel/import/svg/track.h"
#include "kernel/outline/path_data.h"
#include "kernel/outline/tight_bounds.h"

namespace karat::svg {
namespace {

struct Geometry {
  Outline& outline;
  // How many verbs there are after each segment, where that is not one more: an arc takes several.
  std::vector<uint32_t>* segmentEnds = nullptr;
  Point radii;  // of a rectangle's corners, or of an ellipse
  Box box;      // of one of those two
};

// Where one is not given, it is the other.
Point readRadii(const Element& shape, const Context& context) {
  const std::optional<double> rx = context.size(shape, "rx", Axis::X);
  const std::optional<double> ry = context.size(shape, "ry", Axis::Y);
  return {rx.value_or(ry.value_or(0)), ry.value_or(rx.value_or(0))};
}

void readRect(const Element& rect, const Context& context, Geometry& geometry) {
  const Point size{context.size(rect, "width", Axis::X).value_or(0),
                   context.size(rect, "height", Axis::Y).value_or(0)};
  const Box box = geometry.box = boxAt(context.point(rect, "x", "y"), size);
  if (!hasArea(box)) return;
  const Point given = readRadii(rect, context);
  if (given.x > 0 && given.y > 0)
    geometry.radii = {std::min(given.x, size.x / 2), std::min(given.y, size.y / 2)};
  const auto [rx, ry] = geometry.radii;
  Outline& outline = geometry.outline;
  if (rx == ry) return outline.addRoundedRect(box.low, size, {rx, rx, rx, rx});

  const auto corner = [&](Point at, Point before, Point after) {
    outline.lineTo(at + before);
    outline.conicTo(at, at + after, std::numbers::sqrt2 / 2);
  };
  outline.moveTo(box.low + Point{rx, 0});
  corner({box.high.x, box.low.y}, {-rx, 0}, {0, ry});
  corner(box.high, {0, -ry}, {-rx, 0});
  corner({box.low.x, box.high.y}, {rx, 0}, {0, -ry});
  corner(box.low, {0, ry}, {rx, 0});
  outline.close();
}

void readEllipse(const Element& shape, const Context& context, Geometry& geometry) {
  const double radius = shape.tag == Tag::Circle ? context.size(shape, "r", Axis::Diagonal).value_or(0) : 0;
  geometry.radii = shape.tag == Tag::Circle ? Point{radius, radius} : readRadii(shape, context);
  if (geometry.radii.x > 0 && geometry.radii.y > 0)
    geometry.outline.addEllipse(context.point(shape, "cx", "cy"), geometry.radii);
}

void readPoints(const Element& shape, Outline& outline) {
  std::vector<double> numbers;
  parseNumbers(shape["points"], numbers);
  if (numbers.size() < 4) return;
  outline.moveTo({numbers[0], numbers[1]});
  for (size_t i = 2; i + 1 < numbers.size(); i += 2) outline.lineTo({numbers[i], numbers[i + 1]});
  if (shape.tag == Tag::Polygon) outline.close();
}

void readGeometry(const Element& shape, const Context& context, Geometry& geometry) {
  geometry.outline.clear();
  if (shape.tag == Tag::Rect) return readRect(shape, context, geometry);
  if (shape.tag == Tag::Circle || shape.tag == Tag::Ellipse) return readEllipse(shape, context, geometry);
  if (shape.tag == Tag::Polyline || shape.tag == Tag::Polygon) return readPoints(shape, geometry.outline);
  if (shape.tag == Tag::Line) {
    geometry.outline.moveTo(context.point(shape, "x1", "y1"));
    return geometry.outline.lineTo(context.point(shape, "x2", "y2"));
  }
  try {
    parsePathData(shape[shape.tag == Tag::Path ? "d" : "path"], kLargestValue, geometry.outline,
                  geometry.segmentEnds);
  } catch (const Error&) {
    // What came before the fault is drawn. Unwinding takes as long as drawing several elements.
    context.translation.spend(shape, 4);
  }
}

void writeGeometry(Tag tag, const Geometry& geometry, v1::Path& path) {
  if (tag == Tag::Rect && geometry.radii.x == geometry.radii.y) {
    writeRect(geometry.box, *path.mutable_rect());
    if (geometry.radii.x > 0) path.mutable_rect()->add_radius(geometry.radii.x);
  } else {
    writeOutline(geometry.outline, {}, path);
  }
}

// How far its ink can lie from the outline, in its own units.
double reachOf(const v1::Stroke& stroke, Tag tag) {
  const bool pointed =
      stroke.join() == v1::Stroke::Join::MITER || stroke.join() == v1::Stroke::Join::MITER_CLIP;
  const bool squareCornered =
      tag == Tag::Rect || tag == Tag::Circle || tag == Tag::Ellipse || tag == Tag::Line;
  return stroke.width() / 2 *
         std::max(stroke.cap() == v1::Stroke::SQUARE ? 1.5 : 1,
                  pointed && !squareCornered ? stroke.miter_limit() + 1 : 1);
}

class ShapePainter {
 public:
  ShapePainter(const Element& shape, const Context& context, const Geometry& geometry, Drawing& drawing)
      : shape_(shape), context_(context), geometry_(geometry), drawing_(drawing), box_(drawing.box) {}

  void fill() {
    v1::Paint paint;
    int depth = 0;
    if (shape_.tag == Tag::Line || !writeFill(shape_, context_, box_, paint, depth)) return;
    filled_ = &addPath({}, depth);
    writeGeometry(shape_.tag, geometry_, *filled_);
    filled_->mutable_fill()->Swap(&paint);
    const Style& style = *context_.style;
    if (context_.clipping ? style.evenOddClip : style.evenOddFill) filled_->set_fill_rule(v1::Path::EVEN_ODD);
    drawing_.ink = united(drawing_.ink, box_);
  }

  void stroke() {
    // A stroke that does not scale is drawn in the space of the whole picture.
    const bool unscaled = context_.style->nonScalingStroke;
    const Affine penFromUser = unscaled ? context_.hostFromUser : Affine{};
    const Affine userFromPen = penFromUser.inverse().value_or(Affine{});
    v1::Stroke stroke;
    int depth = 0;
    if (!writeStroke(shape_, context_, box_, penFromUser, stroke, depth)) return;
    if (!stroke.dashes().empty() && shape_.has("pathLength")) calibrateDashes(penFromUser, stroke);
    const double reach = reachOf(stroke, unscaled ? Tag::Path : shape_.tag) * userFromPen.largestScale();
    drawing_.ink = united(drawing_.ink, box_.grown({reach, reach}));
    if (filled_ && !unscaled && depth == 0) return filled_->mutable_stroke()->Swap(&stroke);
    v1::Path& path = addPath(userFromPen, depth);
    unscaled ? writeOutline(geometry_.outline, penFromUser, path)
             : writeGeometry(shape_.tag, geometry_, path);
    path.mutable_stroke()->Swap(&stroke);
  }

  void mark() {
    if (!geometry_.segmentEnds) return;
    filled_ = nullptr;
    drawing_.append(drawMarkers(shape_, context_, box_, geometry_.outline, *geometry_.segmentEnds));
  }

 private:
  void calibrateDashes(const Affine& penFromUser, v1::Stroke& stroke) const {
    constexpr double kDetail = 2000;
    const double unit = Track(geometry_.outline, penFromUser, kDetail, shape_, context_.translation).unit();
    const auto scaled = [&](double length) {
      return std::clamp(length * unit, -kLargestValue, kLargestValue);
    };
    for (double& dash : *stroke.mutable_dashes()) dash = scaled(dash);
    stroke.set_dash_offset(scaled(stroke.dash_offset()));
  }

  v1::Path& addPath(const Affine& transform, int depth) {
    // Browsers give a pixel whose centre lies on a hard edge to the shape above it, or on its left. A scene
    // does the opposite, unless the edge is nudged past that centre.
    constexpr Point kNudge{1.0 / 256, 1.0 / 256};
    const bool hard = context_.style->crispEdges;
    const Point nudge = hard ? context_.hostFromUser.inverse().value_or(Affine{}).vector(kNudge) : Point{};
    v1::Path& path =
        *drawing_.add({transform.xAxis, transform.yAxis, transform.origin + nudge}, depth).mutable_path();
    path.set_hard_edges(hard);
    return path;
  }

  const Element& shape_;
  const Context& context_;
  const Geometry& geometry_;
  Drawing& drawing_;
  Box box_;
  v1::Path* filled_ = nullptr;  // while a stroke can still join it
};

}  // namespace

Drawing drawShape(const Element& shape, const Context& context) {
  const Style& style = *context.style;
  const bool marked = !context.clipping && shape.tag >= Tag::Line &&
                      !(style.markerStart.empty() && style.markerMid.empty() && style.markerEnd.empty());
  // Markers and patterns draw shapes of their own meanwhile, so there is an outline for each depth.
  thread_local Scratch<std::deque<Outline>> outlines;
  const auto depth = static_cast<size_t>(context.translation.import.depth);
  if (outlines->size() <= depth) outlines->resize(depth + 1);
  std::vector<uint32_t> segmentEnds;
  Geometry geometry{(*outlines)[depth], marked ? &segmentEnds : nullptr};
  readGeometry(shape, context, geometry);

  Drawing drawing;
  if (geometry.outline.verbs().size() > 1) drawing.box = tightBounds(geometry.outline);
  if (style.visible && !isEmpty(drawing.box)) {
    ShapePainter painter(shape, context, geometry, drawing);
    for (const Layering layer : style.paintOrder)
      layer == Layering::Fill     ? painter.fill()
      : layer == Layering::Stroke ? painter.stroke()
                                  : painter.mark();
  }
  geometry.outline.clear();
  return drawing;
}

void readShapeOutline(const Element& shape, const Context& context, Outline& outline) {
  Geometry geometry{outline};
  readGeometry(shape, context, geometry);
}

}  // namespace karat::svg
