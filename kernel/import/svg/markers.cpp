#include "kernel/import/svg/markers.h"

#include "kernel/base/portable_math.h"
#include "kernel/import/svg/structure.h"

namespace karat::svg {
namespace {

bool isZero(Point vector) { return vector.x == 0 && vector.y == 0; }

// Directions are zero where there is no segment.
struct Vertex {
  Point at;
  Point in;
  Point out;

  double degrees() const {
    const auto angleOf = [](Point direction) {
      return portable::atan2(direction.y, direction.x) * (180 / kPi);
    };
    const double from = angleOf(isZero(in) ? out : in);
    const double to = angleOf(isZero(out) ? in : out);
    return (from + to) / 2 + (std::abs(from - to) > 180 ? 180 : 0);
  }
};

class VertexFinder {
 public:
  std::vector<Vertex> find(const Outline& outline, std::span<const uint32_t> segmentEnds) && {
    using enum Outline::Verb;
    const Point* next = outline.points().data();
    bool inSegment = false;
    for (uint32_t i = 0; i < outline.verbs().size(); ++i) {
      const Outline::Verb verb = outline.verbs()[i];
      const bool ends = segmentEnds.empty() || std::ranges::binary_search(segmentEnds, i + 1);
      const size_t count = verb == Close ? 0 : verb == Cubic ? 3 : verb == Conic ? 2 : 1;
      if (verb == Move) {
        endSubpath(false);
        // Drawing on from a closed subpath takes a move that the author did not write.
        if (ends) vertices_.push_back({*next});
        first_ = vertices_.size() - 1;
      } else {
        const Point start = vertices_[first_].at;
        addPiece(verb == Close ? std::span(&start, 1) : std::span(next, count),
                 std::exchange(inSegment, !ends));
        if (verb == Close) endSubpath(true);
      }
      next += count;
    }
    endSubpath(false);
    return std::move(vertices_);
  }

 private:
  void addPiece(std::span<const Point> points, bool continues) {
    const Point from = vertices_.back().at;
    Vertex to{points.back(), points.back() - from};
    for (const Point point : points) {
      if (isZero(vertices_.back().out) && !continues) vertices_.back().out = point - from;
      if (!isZero(to.at - point)) to.in = to.at - point;
    }
    if (continues) vertices_.pop_back();
    vertices_.push_back(to);
  }

  // A segment of no length takes the direction of the one before it, or else of the one after.
  void endSubpath(bool closed) {
    if (first_ + 1 >= vertices_.size()) return;
    for (size_t i = first_ + 1; i + 1 < vertices_.size(); ++i) {
      if (isZero(vertices_[i].out)) vertices_[i].out = vertices_[i + 1].in = vertices_[i].in;
    }
    for (size_t i = vertices_.size() - 1; i > first_; --i) {
      if (isZero(vertices_[i].in)) vertices_[i].in = vertices_[i - 1].out = vertices_[i].out;
    }
    if (closed) {
      vertices_.back().out = vertices_[first_].out;
      vertices_[first_].in = vertices_.back().in;
    }
    first_ = vertices_.size() - 1;
  }

  std::vector<Vertex> vertices_;
  size_t first_ = 0;  // of the current subpath
};

Drawing drawMarker(const Element& marker, const Context& shape, const Box& box, const Vertex& vertex,
                   bool start) {
  const Visit visit(shape.translation, marker, Visit::kReferenced);
  const Style& style = shape.translation.styleOf(marker);
  const Context own = shape.within(style);
  const Box viewport = boxAt({}, {own.size(marker, "markerWidth", Axis::X).value_or(3),
                                  own.size(marker, "markerHeight", Axis::Y).value_or(3)});
  const std::optional<Box> viewBox = parseViewBox(marker["viewBox"]);
  if (!hasArea(viewport) || (viewBox && !hasArea(*viewBox))) return {};
  Point reference = own.point(marker, "refX", "refY");
  if (viewBox) reference = fitting(*viewBox, viewport, marker["preserveAspectRatio"])(reference);

  const std::string_view orient = trimmed(marker["orient"]);
  const bool reverses = orient == "auto-start-reverse";
  const double degrees = orient == "auto" || reverses ? vertex.degrees() + (reverses && start ? 180 : 0)
                                                      : parseDegrees(orient).value_or(0);
  const double scale =
      marker["markerUnits"] == "userSpaceOnUse" ? 1 : shape.pixels(shape.style->strokeWidth, Axis::Diagonal);
  const Affine placing = Affine::translation(vertex.at) * rotation(degrees) * Affine::scaling(scale, scale) *
                         Affine::translation(reference * -1);

  const PaintOwner owner{shape, &box};
  Context inner = shape.within(style, placing);
  inner.paintOwner = &owner;
  Drawing drawing = drawInViewport(marker, inner, viewport);
  if (!style.overflows) drawing.clip(viewport);
  drawing.transform(placing);
  return drawing;
}

}  // namespace

Drawing drawMarkers(const Element& shape, const Context& context, const Box& box, const Outline& outline,
                    std::span<const uint32_t> segmentEnds) {
  const std::vector<Vertex> vertices = VertexFinder().find(outline, segmentEnds);
  Drawing drawing;
  const auto mark = [&](std::string_view url, size_t begin, size_t end) {
    const Element* const marker = context.translation.resolve(shape, url, Tag::Marker);
    for (size_t i = begin; marker && i < end; ++i)
      drawing.append(drawMarker(*marker, context, box, vertices[i], i == 0));
  };
  mark(context.style->markerStart, 0, 1);
  mark(context.style->markerMid, 1, vertices.size() - 1);
  mark(context.style->markerEnd, vertices.size() - 1, vertices.size());
  drawing.box = {};
  return drawing;
}

}  // namespace karat::svg
