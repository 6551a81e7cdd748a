// Lines and Quads -> one Shape for each instance.
#include <array>

#include "kernel/draw/shape_blocks.h"
#include "kernel/scene/camera/billboards.h"
#include "kernel/scene/item.h"
#include "kernel/scene/vector/outline_maker.h"

namespace karat {
namespace {

// A column's values for one block after another.
template <typename T>
class BlockColumn {
 public:
  explicit BlockColumn(const Column<T>& column) : column_(column) { repeated_.fill(column[0]); }

  const T* from(size_t instance) const { return column_.varies() ? &column_[instance] : repeated_.data(); }

 private:
  Column<T> column_;
  std::array<T, kShapesPerBlock> repeated_;
};

// The columns that every batch has.
template <typename Batch>
class BatchStyle {
 public:
  BatchStyle(const Batch& batch, uint32_t count, const Palette& palette, IndexRange instances)
      : batch_(batch),
        palette_(palette),
        instances_(instances),
        aa_(sizeColumn("aa", batch.aa(), count, &kDefaultAa)) {
    checkSizes("aa", aa_, instances, kMostAa);
    if (const std::vector<uint32_t>* given = palette.recoloured(&batch)) {
      rgba_ = {given->data(), given->size()};
      return;
    }
    if (const auto packed = packedColours(batch, count)) rgba_ = *packed;
    if (batch.color_size() == 1) sharedColour_ = palette.colour("color", batch.color(0), 0);
  }

  // Writes make(maker, instance, band, rgba) for each instance.
  template <typename Make>
  void lowerEach(const ItemJob& job, Make make) const {
    lowerRange(job, instances_, make);
  }

  template <typename Make>
  void lowerEach(const BillboardJob& job, Make make) const {
    forEach(instances_, [&](uint32_t i, const Band& band, uint32_t rgba) {
      job.shapes[i] = make(job.maker, i, band, rgba);
    });
  }

  template <typename Make>
  void lowerEach(OutlineMaker& maker, Make make) const {
    forEach(instances_, [&](uint32_t i, const Band& band, uint32_t rgba) {
      make(maker, i, band, rgba);
      maker.endInstance(i);
    });
  }

  // The same, for a kind that can be made in blocks.
  template <typename Destination, typename Make>
  void lowerEach(Destination& destination, ShapeBlock::Kind kind, const double* coordinates,
                 const Column<double>& size, Make make) const {
    if constexpr (std::is_same_v<Destination, const ItemJob>) {
      if (instances_.size() >= kShapesPerBlock && !aa_.varies() && !eachHasText())
        return lowerBlocks(destination, kind, coordinates, size, make);
    }
    lowerEach(destination, make);
  }

 private:
  bool eachHasText() const { return batch_.color_size() > 1 && !palette_.recoloured(&batch_); }

  template <typename Make>
  void lowerBlocks(const ItemJob& job, ShapeBlock::Kind kind, const double* coordinates,
                   const Column<double>& size, Make make) const {
    const size_t each = kind == ShapeBlock::Kind::Circles ? 2 : 4;
    const BlockColumn<double> sizes(size);
    const BlockColumn<uint32_t> colours(rgba_);
    const Band band(aa_[0]);
    for (uint32_t first = instances_.begin; first < instances_.end; first += kShapesPerBlock) {
      const IndexRange part{first, std::min<uint32_t>(first + kShapesPerBlock, instances_.end)};
      const ShapeBlock block{kind, coordinates + each * first, sizes.from(first), colours.from(first), band};
      if (part.size() < kShapesPerBlock || !makeBlock(job.maker, block, job.shapes + first))
        lowerRange(job, part, make);
    }
  }

  template <typename Make>
  __attribute__((flatten)) void lowerRange(const ItemJob& job, IndexRange part, Make make) const {
    // A local copy, which the stores of shapes cannot alias.
    ShapeMaker maker = job.maker;
    Shape* const shapes = job.shapes;
    forEach(part,
            [&](uint32_t i, const Band& band, uint32_t rgba) { shapes[i] = make(maker, i, band, rgba); });
    job.maker = maker;
  }

  template <typename Visit>
  void forEach(IndexRange part, Visit visit) const {
    Band band(aa_[0]);
    const bool parsesText = eachHasText();
    for (uint32_t i = part.begin; i < part.end; ++i) {
      if (aa_.varies()) band = Band(aa_[i]);
      const auto index = static_cast<int>(i);
      visit(i, band, parsesText ? palette_.colour("color", batch_.color(index), index) : rgba_[i]);
    }
  }

  const Batch& batch_;
  const Palette& palette_;
  IndexRange instances_;
  Column<double> aa_;
  uint32_t sharedColour_ = 0;
  Column<uint32_t> rgba_{&sharedColour_, 1};
};

// A column of points, as a destination takes them.
struct FlatPoints {
  static constexpr int dimensions() { return 2; }
  Point operator()(size_t index) const { return {numbers[2 * index], numbers[2 * index + 1]}; }

  const double* numbers;
};

struct PointsUnderCamera {
  int dimensions() const { return maker.dimensions(); }
  Vec3 operator()(size_t index) const { return maker.pointAt(numbers, index); }

  const double* numbers;
  const Billboards& maker;
};

template <typename Destination>
FlatPoints pointsFor(const Destination& /*destination*/, const Numbers& numbers) {
  return {numbers.data()};
}
PointsUnderCamera pointsFor(const BillboardJob& job, const Numbers& numbers) {
  return {numbers.data(), job.maker};
}

template <typename Destination>
void lowerBatch(const v1::Lines& lines, const Palette& palette, IndexRange instances,
                Destination& destination) {
  static constexpr double kDefaultWidth = 1;
  const auto point = pointsFor(destination, lines.points());
  const uint32_t count = countShapes(lines, point.dimensions());
  const size_t each = 2 * point.dimensions();
  checkCoordinates("points", point.numbers, each * instances.begin, each * instances.end);
  const Column<double> width = sizeColumn("width", lines.width(), count, &kDefaultWidth);
  checkSizes("width", width, instances);
  const BatchStyle style(lines, count, palette, instances);

  switch (lines.cap()) {
    case v1::Lines::ROUND:
      return style.lowerEach(destination, ShapeBlock::Kind::RoundLines, point.numbers, width,
                             [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
                               return maker.roundLine(point(2 * i), point(2 * i + 1), width[i], band, rgba);
                             });
    case v1::Lines::BUTT:
      return style.lowerEach(destination, ShapeBlock::Kind::ButtLines, point.numbers, width,
                             [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
                               return maker.buttLine(point(2 * i), point(2 * i + 1), width[i], band, rgba);
                             });
    default:
      fail(ErrorCode::BadInput, "cap: {} is not a cap", static_cast<int>(lines.cap()));
  }
}

template <typename Destination>
void lowerBatch(const v1::Quads& quads, const Palette& palette, IndexRange instances,
                Destination& destination) {
  static constexpr double kDefaultInner = 0;
  const auto centre = pointsFor(destination, quads.centers());
  const uint32_t count = countShapes(quads, centre.dimensions());
  const size_t each = centre.dimensions();
  checkCoordinates("centers", centre.numbers, each * instances.begin, each * instances.end);
  const Column<double> radius = sizeColumn("radius", quads.radius(), count, nullptr);
  checkSizes("radius", radius, instances);
  const Column<double> inner = sizeColumn("inner", quads.inner(), count, &kDefaultInner);
  checkSizes("inner", inner, instances);
  const BatchStyle style(quads, count, palette, instances);

  switch (quads.shape()) {
    case v1::Quads::CIRCLE:
      return style.lowerEach(destination, ShapeBlock::Kind::Circles, centre.numbers, radius,
                             [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
                               return maker.circle(centre(i), radius[i], band, rgba);
                             });
    case v1::Quads::RING:
      return style.lowerEach(destination, [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
        if (inner[i] > radius[i] && radius[i] > 0) {
          fail(ErrorCode::BadInput, "inner[{}]: the hole's radius, {}, is larger than the ring's, {}",
               inner.varies() ? i : 0, inner[i], radius[i]);
        }
        return maker.ring(centre(i), radius[i], std::min(inner[i], radius[i]), band, rgba);
      });
    case v1::Quads::SQUARE:
      return style.lowerEach(destination, [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
        return maker.square(centre(i), radius[i], inner[i], band, rgba);
      });
    case v1::Quads::TRIANGLE:
      return style.lowerEach(destination, [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
        return maker.triangle(centre(i), radius[i], band, rgba);
      });
    case v1::Quads::DIAMOND:
      return style.lowerEach(destination, [=](auto& maker, size_t i, const Band& band, uint32_t rgba) {
        return maker.diamond(centre(i), radius[i], band, rgba);
      });
    default:
      fail(ErrorCode::BadInput, "shape: {} is not a shape", static_cast<int>(quads.shape()));
  }
}

template <typename Batch>
void lowerOutlines(const Batch& batch, const VectorJob& job) {
  OutlineMaker maker(job);
  lowerBatch(batch, job.palette, {0, countShapes(batch)}, maker);
}

}  // namespace

uint32_t countShapes(const v1::Lines& lines, int dimensions) {
  return countGroups("points", lines.points(), 2 * dimensions, "line");
}
void lowerItem(const v1::Lines& lines, const ItemJob& job) {
  lowerBatch(lines, job.palette, job.instances, job);
}
void lowerItem(const v1::Lines& lines, const BillboardJob& job) {
  lowerBatch(lines, job.palette, job.instances, job);
}
void lowerAsOutlines(const v1::Lines& lines, const VectorJob& job) { lowerOutlines(lines, job); }

uint32_t countShapes(const v1::Quads& quads, int dimensions) {
  return countGroups("centers", quads.centers(), dimensions, "quad");
}
void lowerItem(const v1::Quads& quads, const ItemJob& job) {
  lowerBatch(quads, job.palette, job.instances, job);
}
void lowerItem(const v1::Quads& quads, const BillboardJob& job) {
  lowerBatch(quads, job.palette, job.instances, job);
}
void lowerAsOutlines(const v1::Quads& quads, const VectorJob& job) { lowerOutlines(quads, job); }

}  // namespace karat
