// What the host tells one dispatch of shade.comp, as C++ and as GLSL.
#ifndef KARAT_KERNEL_GPU_DISPATCH_H_
#define KARAT_KERNEL_GPU_DISPATCH_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
#endif

// The host bins to coarse cells, which is cheap; each workgroup sifts its cell's list for its own square.
const uint kCellShift = 6u;
const uint kGroupSide = 16u;

// Bounds a dispatch's work for each pixel. Lavapipe silently ends an invocation's loops after 65,535 turns in
// all, and a real GPU should not be held for long either.
const uint kEntriesPerRound = 4096u;

// Floats that a pixel carries from one dispatch to the next.
const uint kCarriedWords = 6u;

// One round over a band of rows. Every cell draws entries [round, round + 1) * kEntriesPerRound of its list.
struct Dispatch {
  uint width;
  uint top;
  uint rows;
  uint round;
  uint background;
  uint resumes;   // whether earlier shapes have been drawn on this band
  uint finishes;  // whether no later ones follow
};

#ifdef __cplusplus
static_assert(sizeof(Dispatch) == 28);
}  // namespace karat
#endif

#endif
