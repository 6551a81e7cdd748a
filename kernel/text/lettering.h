// Placed glyphs -> coverage in a ShapeSink, blended once however they overlap.
#pragma once

#include <span>

#include "kernel/base/cancellation.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/text/stamps.h"

namespace karat {

struct Letter {
  const Glyph* glyph;
  Point origin;   // in the text's space
  double weight;  // how far its outline is thickened, in ems
};

struct LetterPosture {
  double slant = 0;      // how far a point leans forward for each unit above the baseline
  bool exact = false;    // never moved to the pixel grid
  bool gliding = false;  // its baselines lie on quarters of a pixel too, so that it moves smoothly
};

// Small upright text has its glyphs on quarters of a pixel, which lets their coverage be reused, and its
// baselines on whole ones, which is sharper. Other text is placed exactly. Errors start with ": ".
class Lettering {
 public:
  // `haloWidth` is in the text's space, like `size`. `frame` differs for each rendering, and is never 0.
  Lettering(std::span<const Letter> letters, double size, double haloWidth, const Affine& canvasFromText,
            uint64_t frame, ShapeSink& sink, const Cancellation& cancellation, LetterPosture posture = {});

  // The outlines of all letters, with the halo's width around them.
  void drawHalo(const Brush& brush) const { draw({halo_, true}, brush); }
  // Those that have no colours of their own.
  void drawPlain(const Brush& brush) const { draw({0, false}, brush); }

  // Appends the outlines of those letters, moved by `offset` in the text's space.
  void appendPlain(Point offset, Outline& outline) const;

  // For a letter that is visible.
  Affine canvasFromGlyph(const Letter& letter) const;
  bool visible(const Letter& letter) const;

 private:
  struct Selection {
    double reach;  // in ems
    bool coloured;

    bool takes(const Glyph& glyph) const { return !glyph.outline.empty() && (coloured || !glyph.coloured()); }
  };

  void draw(Selection selection, const Brush& brush) const;
  void stamp(Selection selection, const Brush& brush) const;
  void trace(Selection selection, const Brush& brush) const;
  Quarters snappedOrigin(const Letter& letter) const;
  // Holds the letter's ink, wherever snapping moves it.
  Box boxOnCanvas(const Letter& letter, double reach) const;

  std::span<const Letter> letters_;
  double size_;
  double halo_;        // in ems
  Affine textFromEm_;  // about a glyph's origin
  Affine canvasFromText_;
  Affine canvasFromEm_;  // likewise
  bool snapped_ = false;
  bool wholeBaselines_ = false;
  Box clip_;
  uint64_t frame_;
  ShapeSink& sink_;
  const Cancellation& cancellation_;
};

}  // namespace karat
