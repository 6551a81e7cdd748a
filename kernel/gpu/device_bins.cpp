#include "kernel/gpu/device_bins.h"

#include <atomic>

#include "kernel/gpu/staging_copy.h"

namespace karat {
namespace {

// Never too few. It runs for every shape, so it leaves out where the grid ends.
uint32_t mostCellsUnder(const Shape& shape, const Grid& grid) {
  const PixelRect bounds = boundsOf(shape);
  const auto spanned = [](int32_t low, int32_t high, int32_t start, int32_t all) {
    return std::min<uint32_t>(((high - start - 1) >> kCellShift) - ((low - start) >> kCellShift) + 1, all);
  };
  return spanned(bounds.left, bounds.right, grid.region.left, grid.columns()) *
         spanned(bounds.top, bounds.bottom, grid.region.top, grid.rows());
}

GpuSlice wordsInto(const GpuSlice& slice, size_t words) {
  return {slice.buffer, slice.offset + words * sizeof(uint32_t)};
}

}  // namespace

std::optional<DeviceBins> binOnDevice(CommandStream& stream, std::span<const Shape> shapes, const Grid& grid,
                                      size_t mostBytes) {
  const auto chunks = static_cast<uint32_t>((shapes.size() + kGroupSize - 1) / kGroupSize);
  const size_t markBytes = grid.cellCount() * chunks * kWordsPerChunk * sizeof(uint32_t);
  if (shapes.empty() || std::max(markBytes, shapes.size_bytes()) > mostBytes) return std::nullopt;

  std::atomic<size_t> mostEntries = 0;
  DeviceBins bins{.longestList = static_cast<uint32_t>(shapes.size())};
  bins.shapes = stream.upload(shapes.size(), sizeof(Shape), [&](uint8_t* to, size_t begin, size_t end) {
    const std::span<const Shape> part = shapes.subspan(begin / sizeof(Shape), (end - begin) / sizeof(Shape));
    size_t cells = 0;
    for (const Shape& shape : part) cells += mostCellsUnder(shape, grid);
    mostEntries += cells;
    copyToStaging(to, part.data(), part.size_bytes());
  });
  bins.entryCount = mostEntries;
  if (bins.entryCount * sizeof(uint32_t) > mostBytes) return std::nullopt;

  const GpuSlice marks = stream.take(markBytes);
  bins.starts = stream.take((2 * grid.cellCount() + 1) * sizeof(uint32_t));
  bins.ends = wordsInto(bins.starts, grid.cellCount());
  bins.entries = stream.take(bins.entryCount * sizeof(uint32_t));
  const auto columns = static_cast<uint32_t>(grid.columns());
  const auto rows = static_cast<uint32_t>(grid.rows());
  const BinDispatch dispatch{.shapes = bins.shapes.address(),
                             .marks = marks.address(),
                             .spans = bins.starts.address(),
                             .entries = bins.entries.address(),
                             .shapeCount = static_cast<uint>(shapes.size()),
                             .chunks = chunks,
                             .left = static_cast<uint>(grid.region.left),
                             .top = static_cast<uint>(grid.region.top),
                             .columns = columns,
                             .rows = rows,
                             .rowsPerSlab = kCellsPerSlab / columns};
  const std::vector used{bins.shapes, marks, bins.starts, bins.entries};
  const uint64_t work = markBytes / sizeof(uint32_t) + bins.entryCount;
  stream.launch(Shader::Mark, dispatch, {chunks, (rows + dispatch.rowsPerSlab - 1) / dispatch.rowsPerSlab},
                work, used);
  stream.launch(Shader::List, dispatch, {columns, rows}, work, used);
  return bins;
}

std::optional<DeviceBins> binOnHost(CommandStream& stream, std::span<const Shape> shapes, const Grid& grid,
                                    size_t mostEntries) {
  const std::optional<Bins> listed = binShapes(shapes, grid, mostEntries, stream.cancellation());
  if (!listed) return std::nullopt;
  DeviceBins bins{.shapes = stream.upload(std::as_bytes(shapes)),
                  .starts = stream.upload(bytesOf(listed->starts)),
                  .entries = stream.upload(bytesOf(listed->entries)),
                  .entryCount = listed->entries.size()};
  bins.ends = wordsInto(bins.starts, 1);
  for (size_t cell = 0; cell < grid.cellCount(); ++cell)
    bins.longestList = std::max(bins.longestList, static_cast<uint32_t>(listed->cell(cell).size()));
  return bins;
}

}  // namespace karat
