#include "kernel/scene/vector/gradients.h"

#include "kernel/base/portable_math.h"
#include "kernel/scene/vector/paint_records.h"

namespace karat {
namespace {

using Stops = google::protobuf::RepeatedPtrField<v1::Stop>;

// Shorter than this in its own units, a gradient has no direction. As in SVG, it is then its last colour.
constexpr double kShortestGradient = 1e-30;

class Ramp {
 public:
  Ramp(const Stops& stops, const Palette& palette) {
    if (stops.empty()) fail(ErrorCode::BadInput, "stops: is required");
    pieces_.reserve(stops.size() + 1);
    for (int i = 0; i < stops.size(); ++i) {
      under([&] { return fmt::format("stops[{}]", i); },
            [&] {
              const double offset = checkedShare("offset", stops[i].offset());
              if (i > 0 && offset < stops[i - 1].offset()) {
                fail(ErrorCode::BadInput, "offset: {} is less than the one before it", offset);
              }
              addStop(paintValue(offset), palette.colour("color", stops[i].color()));
            });
    }
  }

  Brush lastColour(const PaintSetting& setting) const { return colourBrush(lastRgba_, setting.opacity); }

  Brush brush(PaintRecord record, const Affine& gradientFromPaint, const PaintSetting& setting,
              SideWriter& side) const {
    if (!setting.paintFromCanvas) return {};
    record.flags = setting.extend;
    record.data = side.write<RampPiece>(pieces_);
    record.width = static_cast<uint>(pieces_.size());
    Affine gradientFromCanvas = gradientFromPaint * *setting.paintFromCanvas;
    // A repeating one comes nearer by whole periods, to where float32 can still tell its offsets apart.
    if (record.kind == kLinear && setting.extend != kPad)
      gradientFromCanvas.origin.x = std::fmod(gradientFromCanvas.origin.x, 2.0);
    return paintedBrush(record, gradientFromCanvas, {0, paintValue(setting.opacity)}, side);
  }

 private:
  // Each stop starts a constant piece, which the next stop then slopes toward itself.
  void addStop(float offset, uint32_t rgba) {
    lastRgba_ = rgba;
    const RampPiece piece{.start = offset,
                          .base = {static_cast<float>(rgba >> 24), static_cast<float>(rgba >> 16 & 255),
                                   static_cast<float>(rgba >> 8 & 255), Brush::solid(rgba).alpha}};
    if (pieces_.empty()) {
      pieces_.push_back(piece);
    } else if (RampPiece& before = pieces_.back(); offset > before.start) {
      for (int c = 0; c < 4; ++c)
        before.slope[c] = (piece.base[c] - before.base[c]) / (offset - before.start);
    }
    pieces_.push_back(piece);
  }

  std::vector<RampPiece> pieces_;
  uint32_t lastRgba_ = 0;
};

// Puts `origin` at 0 and `origin + axis` at (1, 0).
Affine axesAlong(Point origin, Point axis) {
  const Point scaled = axis * (1 / dot(axis, axis));
  return Affine{{scaled.x, -scaled.y}, {scaled.y, scaled.x}, {}} * Affine::translation(origin * -1);
}

}  // namespace

Brush gradientBrush(const v1::LinearGradient& gradient, const PaintSetting& setting, const VectorJob& job) {
  const Point from{checkedCoordinate("x0", gradient.x0()), checkedCoordinate("y0", gradient.y0())};
  const Point to{checkedCoordinate("x1", gradient.x1()), checkedCoordinate("y1", gradient.y1())};
  const Ramp ramp(gradient.stops(), job.palette);
  if (lengthOf(to - from) < kShortestGradient) return ramp.lastColour(setting);
  return ramp.brush({.kind = kLinear}, Affine::scaling(1, 0) * axesAlong(from, to - from), setting,
                    job.sink.side());
}

Brush gradientBrush(const v1::RadialGradient& gradient, const PaintSetting& setting, const VectorJob& job) {
  const Point to{checkedCoordinate("x1", gradient.x1()), checkedCoordinate("y1", gradient.y1())};
  const Point from{gradient.has_x0() ? checkedCoordinate("x0", gradient.x0()) : to.x,
                   gradient.has_y0() ? checkedCoordinate("y0", gradient.y0()) : to.y};
  const double startRadius = checkedSize("r0", gradient.r0());
  const double endRadius = checkedSize("r1", gradient.r1());
  const Ramp ramp(gradient.stops(), job.palette);

  // In units of the largest length, so that lanes meet no large or small numbers.
  const double apart = lengthOf(to - from);
  const double unit = std::max({apart, startRadius, endRadius, kShortestGradient});
  const double shift = apart / unit;
  const double radius = startRadius / unit;
  const double growth = (endRadius - startRadius) / unit;
  constexpr double kUnresolved = 1e-6;
  if (shift < kUnresolved) {
    // Even circles that all but coincide part the first colour from the last.
    if (std::abs(growth) < kUnresolved * kUnresolved) return ramp.lastColour(setting);
    return ramp.brush({.kind = kConcentric, .values = {paintValue(1 / growth), paintValue(-radius / growth)}},
                      axesAlong(from, {unit, 0}), setting, job.sink.side());
  }
  PaintRecord record{.kind = kTwoCircles,
                     .values = {paintValue(shift), paintValue(radius), paintValue(growth)}};
  // Where the first circle touches the second from inside, one root of the quadratic is at infinity.
  const double leading = shift * shift - growth * growth;
  record.values[3] = std::abs(leading) < kUnresolved * shift * shift ? 0 : paintValue(1 / leading);
  return ramp.brush(record, axesAlong(from, (to - from) * (1 / shift)), setting, job.sink.side());
}

Brush gradientBrush(const v1::SweepGradient& gradient, const PaintSetting& setting, const VectorJob& job) {
  const Point centre{checkedCoordinate("cx", gradient.cx()), checkedCoordinate("cy", gradient.cy())};
  const double start = checkedCoordinate("startAngle", gradient.start_angle());
  const double span =
      gradient.has_end_angle() ? checkedCoordinate("endAngle", gradient.end_angle()) - start : 360;
  const Ramp ramp(gradient.stops(), job.palette);
  if (std::abs(span) < kShortestGradient) return ramp.lastColour(setting);
  const auto [sine, cosine] = portable::sinCosDegrees(start);
  return ramp.brush({.kind = kSweep, .values = {paintValue(360 / std::abs(span))}},
                    Affine::scaling(1, span < 0 ? -1 : 1) * axesAlong(centre, {cosine, sine}), setting,
                    job.sink.side());
}

}  // namespace karat
