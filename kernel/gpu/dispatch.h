// What the host tells one dispatch, as C++ and as GLSL. Shaders reach memory by address rather than through
// bindings, which some devices limit to 128 MiB.
#ifndef KARAT_KERNEL_GPU_DISPATCH_H_
#define KARAT_KERNEL_GPU_DISPATCH_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
using DeviceAddress = uint64_t;
#endif

// Shapes are binned to coarse cells, and each workgroup sifts its cell's list for its own pixels. A row of a
// group is 128 bytes of a frame, which a device writes to host memory at the bus's full speed.
const uint kCellShift = 6u;
const uint kGroupWidth = 32u;
const uint kGroupHeight = 8u;
const uint kGroupSize = kGroupWidth * kGroupHeight;

// An entry of a list is a shape's index. Above it may stand which of the cell's groups lie outside the
// shape's bounds: a bit for the left column, one for the right, and three each for how many rows above and
// below.
const uint kEntryIndexBits = 24u;

// When the device bins, a workgroup marks a chunk of kGroupSize shapes in up to this many cells.
const uint kCellsPerSlab = 512u;
const uint kWordsPerChunk = kGroupSize / 32u;

// These bound a dispatch's work for each pixel. Lavapipe silently ends an invocation's loops after 65,535
// turns in all. A paint has loops of its own.
const uint kPlainEntriesPerRound = 4096u;
const uint kRichEntriesPerRound = 1024u;

// What a pixel carries from one dispatch to the next, in floats: its own state, each pushed layer, and then
// in a deep pass its samples.
const uint kCarriedWords = 7u;
const uint kCarriedWordsPerLayer = 4u;
const uint kCarriedDepthWords = 24u;

// Without one of the first three, a dispatch writes RGBA8.
const uint kWritesFloats = 1u;
const uint kWritesHalves = 16u;
const uint kWritesShorts = 32u;
const uint kWritesLinearLight = 2u;
const uint kBlendsLinearLight = 64u;
const uint kWritesTwin = 128u;  // RGBA8 also goes to device memory, to be tallied
const uint kResumes = 4u;       // earlier shapes have been drawn on this band
const uint kFinishes = 8u;      // no later ones follow

// Binning a run of shapes over a band of rows, in two dispatches.
struct BinDispatch {
  DeviceAddress shapes;
  DeviceAddress marks;  // for each cell, a bit for each shape
  DeviceAddress spans;  // each cell's start in the entries, then each one's end, then how many are taken
  DeviceAddress entries;
  uint shapeCount;
  uint chunks;
  uint left;  // on the canvas
  uint top;
  uint columns;  // of cells
  uint rows;
  uint rowsPerSlab;
  uint unused;
};

// One round over a band of rows. Every cell draws its share of its list for this round.
struct ShadeDispatch {
  DeviceAddress shapes;
  DeviceAddress starts;
  DeviceAddress ends;
  DeviceAddress entries;
  DeviceAddress ladders;
  DeviceAddress side;
  DeviceAddress inputs;  // an address for each
  DeviceAddress carried;
  DeviceAddress pixels;  // of the band
  DeviceAddress twin;
  uint left;  // on the canvas
  uint top;
  uint width;
  uint rows;
  uint firstEntry;  // of each list, in this round
  uint entriesPerRound;
  uint background;
  uint layers;
  uint flags;
  uint lights;       // their address in the side store
  uint sampleShift;  // log2 of the canvas's pixels along one of the target's
  uint unused;
};

// A Filter over a whole target.
struct FilterDispatch {
  DeviceAddress source;
  DeviceAddress weights;
  DeviceAddress pixels;
  uint width;
  uint rows;
  uint sourceWidth;
  uint sourceLength;  // along the filter's axis
  uint vertical;
  int first;
  uint step;
  uint taps;
  uint mirrors;  // if so, `first` is not negative
  uint unused;
};

struct EffectInput {
  DeviceAddress texels;
  uint width;
  uint height;
  uint holdsHalves;
  uint unused;
};

// An Effect over a whole target.
struct EffectDispatch {
  DeviceAddress steps;
  DeviceAddress inputs;
  DeviceAddress pixels;
  DeviceAddress twin;
  uint width;
  uint rows;
  uint stepCount;
  uint inputCount;
  uint samples;
  uint flags;
};

// Tallying a whole frame, by an InkRule.
struct TallyDispatch {
  DeviceAddress pixels;
  DeviceAddress records;
  uint width;
  uint height;
  uint columns;     // of tiles
  uint background;  // as a pixel lies in memory
  uint threshold;
  uint gapsAreNotLines;
};

#ifdef __cplusplus
static_assert(sizeof(BinDispatch) == 64 && sizeof(ShadeDispatch) == 128 && sizeof(FilterDispatch) == 64);
static_assert(sizeof(EffectInput) == 24 && sizeof(EffectDispatch) == 56 && sizeof(TallyDispatch) == 40);
}  // namespace karat
#endif

#endif
