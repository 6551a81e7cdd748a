// The pipeline of a comparison. While one band of rows is judged, in pieces, the next is decoded from each
// picture, so both decoders run side by side and no whole picture is ever held.
#include "oracle/compare/compare.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "oracle/compare/diff_picture.h"
#include "oracle/compare/judge.h"
#include "oracle/compare/verdict.h"

namespace karat {
namespace {

constexpr uint32_t kPixelsPerPiece = 32 << 10;
constexpr uint32_t kFewestPixelsPerBand = 192 << 10;
// Under this, waking other threads costs more than they save.
constexpr uint64_t kFewestPixelsToShare = 128 << 10;

// Runs tasks 0 to count - 1, starting them in that order so that the long ones can go first. If several fail,
// the first one's error is thrown, whichever thread was quicker.
template <typename Task>
void runInOrder(size_t count, size_t threads, const Task& task) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> errors(count);
  parallelFor(std::min(count, threads), 1, [&](size_t, size_t) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

// Pieces do not depend on the number of threads, and so neither do the diff's bytes or the sums of floats.
struct Schedule {
  size_t threads;
  uint32_t reach;
  uint32_t pieceRows;
  uint32_t bandRows;

  // The band being judged with the rows around it, and the band being decoded.
  uint32_t ringRows() const { return 2 * (bandRows + reach); }
};

Schedule scheduleFor(const ImageInfo& expected, const ImageInfo& actual, const v1::CompareOptions& options) {
  const uint32_t width = std::max(expected.width, actual.width);
  const uint64_t pixels = uint64_t{width} * std::max(expected.height, actual.height);
  const uint32_t threads = pixels < kFewestPixelsToShare ? 1 : std::min(threadCount(), 16);
  const uint32_t reach = reachOf(options);
  // A piece filters the rows within reach of it too, so it should be tall beside that.
  const uint32_t pieceRows = std::max({kPixelsPerPiece / width, 6 * reach, 1U});
  // Threads meet after each band, which must be long enough to repay that.
  const uint32_t pieces = threads == 1 ? 1 : std::max(threads, kFewestPixelsPerBand / (pieceRows * width));
  return {threads, reach, pieceRows, pieceRows * pieces};
}

std::optional<RowRing> openMask(const v1::CompareOptions& options, const ImageInfo& expected,
                                uint32_t ringRows) {
  if (options.has_mask_file()) fail(ErrorCode::BadInput, "maskFile: send the mask's bytes as maskImage");
  if (!options.has_mask_image()) return std::nullopt;
  std::unique_ptr<ImageReader> mask = openImage(ImageSource::bytes(options.mask_image(), "the mask"));
  const ImageInfo& info = mask->info();
  if (info.width != expected.width || info.height != expected.height) {
    fail(ErrorCode::BadInput, "the mask is {}x{}, but the expected picture is {}x{}", info.width, info.height,
         expected.width, expected.height);
  }
  return RowRing(std::move(mask), ringRows, Depth::holding(info, info), true);
}

// Calls take(findings) for each piece, from the top.
template <typename Take>
void judgeInBands(PicturePair& pair, const Schedule& schedule, bool withDiff,
                  const Cancellation& cancellation, const Take& take) {
  std::vector<RowRing*> rings{&pair.expected, &pair.actual};
  if (pair.mask) rings.push_back(&*pair.mask);

  // Each round judges the band [top, bottom) and decodes the one after it. The first has nothing to judge.
  for (uint32_t top = 0, bottom = 0; top < pair.outerHeight;
       top = std::exchange(bottom, std::min(bottom + schedule.bandRows, pair.outerHeight))) {
    cancellation.throwIfFired();
    std::vector<RowFindings> pieces((bottom - top + schedule.pieceRows - 1) / schedule.pieceRows);
    runInOrder(rings.size() + pieces.size(), schedule.threads, [&](size_t task) {
      if (task < rings.size()) return rings[task]->loadUpTo(bottom + schedule.bandRows + schedule.reach);
      const size_t piece = task - rings.size();
      const uint32_t first = top + piece * schedule.pieceRows;
      pieces[piece] = judgeRows(pair, first, std::min(first + schedule.pieceRows, bottom), withDiff);
    });
    for (RowFindings& piece : pieces) take(piece);
  }
}

}  // namespace

Comparison compareImages(const ImageSource& expected, const ImageSource& actual,
                         const v1::CompareOptions& options, DiffPicture diff,
                         const Cancellation& cancellation) {
  validateCompareOptions(options);
  std::unique_ptr<ImageReader> expectedReader = openImage(expected);
  std::unique_ptr<ImageReader> actualReader = openImage(actual);
  const Depth depth = Depth::holding(expectedReader->info(), actualReader->info());
  const Schedule schedule = scheduleFor(expectedReader->info(), actualReader->info(), options);
  const bool withDiff = diff == DiffPicture::Png;
  const bool perceptual = options.metric() != v1::CompareOptions::EXACT || options.ignore_aa();
  std::optional<RowRing> mask = openMask(options, expectedReader->info(), schedule.ringRows());
  PicturePair pair{options, depth,
                   RowRing(std::move(expectedReader), schedule.ringRows(), depth, perceptual || withDiff),
                   RowRing(std::move(actualReader), schedule.ringRows(), depth, perceptual), std::move(mask)};
  if (withDiff && uint64_t{pair.outerWidth} * pair.outerHeight > kMostImagePixels) {
    fail(ErrorCode::OverLimit, "the diff picture would be {}x{}, over the limit of one gigapixel",
         pair.outerWidth, pair.outerHeight);
  }

  Tally tally;
  RegionFinder regions(pair.outerWidth);
  DensestWindow window(pair.outerWidth, windowSideOf(options));
  std::vector<PngBand> diffBands;
  judgeInBands(pair, schedule, withDiff, cancellation, [&](RowFindings& piece) {
    tally += piece.tally;
    for (const Run& run : piece.runs) {
      regions.add(run);
      if (options.has_max_window_pixels()) window.add(run);
    }
    if (withDiff) diffBands.push_back(std::move(piece.diff));
  });

  Comparison comparison;
  regions.finish(comparison.report);
  giveVerdict(pair, tally, window.found(), comparison.report);
  if (withDiff) comparison.diffPng = assembleDiff(pair, diffBands);
  return comparison;
}

}  // namespace karat
