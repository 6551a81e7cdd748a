// Choosing the canvas on which blurred content, or a pattern's tile, is drawn.
#pragma once

#include "kernel/scene/plan.h"

namespace karat {

// A group's blur and shadow, in its own units.
struct Effects {
  Point sigma;
  bool hasShadow = false;
  Point shadowSigma;  // with the blur's, since the shadow is of the blurred content
  Point shadowOffset;
  uint32_t shadowColour = 0;
};

// A field named `sigma`, of up to two numbers.
Point readSigma(const Numbers& sigma);

// Either may be null.
Effects readEffects(const v1::Blur* blur, const v1::Shadow* shadow, const char* shadowField,
                    const Palette& palette);

struct Offscreen {
  PixelRect bounds;
  Affine canvasFromItem;
  Affine outerFromCanvas;

  // Standard deviations along the item's axes -> along the canvas's.
  Point onCanvas(Point sigma) const;
};

inline bool isVisible(const Place& place) { return !place.clip.empty() && place.canvasFromItem.inverse(); }

// These cover all that can reach a visible place's clip. The first shares the outer canvas's pixel grid
// wherever the blur allows. The second lies along the item's own axes, at the given pixels a unit.
Offscreen offscreenFor(const Place& outer, const Effects& effects);
Offscreen resampledOffscreen(const Place& outer, Point scale, const Effects& effects);

// A canvas that holds a tile in a whole number of pixels, so that it repeats without a seam. Where little of
// the tile shows, it holds only that part, which may lie across the corners of four repeats.
struct PatternCanvas {
  PixelRect bounds;
  Affine outerFromTexture;
  std::vector<Place> repeats;  // their canvas is not set
  int32_t shrinking = 1;       // from the canvas to the texture
};

// Nothing if it cannot be seen.
std::optional<PatternCanvas> patternCanvas(const Place& paintSpace, const v1::Pattern& pattern,
                                           bool wholeTile);

}  // namespace karat
