// The first step of lowering: a scene's tree -> for each canvas, a flat list of steps in drawing order. It
// reads no instance, and only the outlines that bound other work, so it is quick, and the steps can then be
// lowered in parallel.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/scene/camera/cameras.h"
#include "kernel/scene/expansion.h"
#include "kernel/scene/fields.h"
#include "kernel/scene/post/finish.h"
#include "kernel/scene/vector/paint_records.h"

namespace karat {

// Where an item is drawn.
struct Place {
  Affine canvasFromItem;  // with a stance, from the scene's pixels, onto which that projects the item
  PixelRect clip;
  uint32_t canvas = 0;
  const Stance* stance = nullptr;  // under a camera

  // Whether distance fields can be drawn there.
  bool suitsBatches() const { return canvasFromItem.keepsShapes() && canvasFromItem.determinant() != 0; }
  bool inPerspective() const { return stance && stance->lens->perspective; }
  // How many of the canvas's pixels one of the item's units spans, near a point of it.
  double pixelsPerUnit(Vec3 near) const {
    return canvasFromItem.largestScale() * (stance ? stance->pixelsPerUnit(stance->depthNear(near)) : 1);
  }
  double pixelsPerUnit(Point near) const { return pixelsPerUnit(stance ? stance->onGround(near) : Vec3{}); }
  // How many of the item's units one of its sizes spans.
  double unitsPerSize(Vec3 near) const {
    if (!stance || !stance->pixelSizes) return 1;
    return 1 / std::clamp(stance->pixelsPerUnit(stance->depthNear(near)), 1e-30, 1e30);
  }
  double unitsPerSize(Point near) const { return unitsPerSize(stance ? stance->onGround(near) : Vec3{}); }
};

// A link in the path of a field, which is spelt out only for an error.
struct PathLink {
  const PathLink* parent = nullptr;
  int index = -1;               // in the parent's items; without a parent, among the layers
  const char* field = nullptr;  // what follows that
  int kind = 0;                 // or the number of the Item's field that does
  // Whatever lies under it is of Karat's making, and goes by this link's path.
  const Part* part = nullptr;

  // The outermost part that it lies in, if any.
  const PathLink* partLink() const;
  std::string text() const;
};

struct Step {
  enum class Kind : uint8_t {
    Batch,       // an item of distance-field shapes or triangles, counted already
    Vector,      // any other item
    ClipPath,    // of the item's group, as a mask
    ClipRect,    // a turned clip, as a mask
    Marker,      // a push or a pop of a layer; `number` is its style
    Composite,   // `number` is an index into the plan's composites
    Break,       // where a pass may end, and the next take over its picture in this step's shape
    EndOfDepth,  // of a DepthRun
  };

  Kind kind;
  bool deep = false;    // whether its shapes have DepthRecords
  uint32_t number = 0;  // for a glow stroke, its ladder; for a solid or labels, an index into the plan's
  uint32_t firstInstance = 0;  // of labels, which take several steps
  float alpha = 1;
  const Place* place = nullptr;
  const v1::Item* item = nullptr;
  PathLink path;
  const PatternTargets* patterns = nullptr;  // if it has any
  IndexRange shapes;                         // until all steps are lowered, only the size counts

  // A Vector or clip step's shapes wait here until their place is known.
  const ShapeSink* sink = nullptr;
  uint32_t firstInSink = 0;

  // Set as it is added. Without one it is not drawn in linear light.
  std::optional<float> intensity;
};

// From a pixel's centre (x, y) to an offscreen canvas: an affine map, over perRow * y + atTop.
struct Foreshortening {
  Affine numerator;
  double perRow = 0;
  double atTop = 1;

  Point operator()(Point pixel) const { return numerator(pixel) * (1 / (perRow * pixel.y + atTop)); }
};

// An offscreen canvas, drawn onto the one that holds the step.
struct Composite {
  uint32_t canvas;
  Affine outerFromCanvas;
  Point sigma;                                   // in the offscreen canvas's pixels
  std::optional<uint32_t> tint;                  // 0xRRGGBBAA, for a shadow
  std::optional<Foreshortening> foreshortening;  // in place of all those; it covers its place's clip
  // Of a whole canvas, which then covers its place's clip, and goes on beyond its edges with its outermost
  // pixels.
  std::optional<float> opacity;
};

// One effect step, which reads whole canvases.
struct Mixture {
  std::vector<uint32_t> canvases;
  EffectStep step;
};

// The frame, or a space in which blurred content or a pattern's tile is drawn. Its target covers only as much
// of it as takes ink.
struct Canvas {
  PixelRect bounds;
  TargetFormat format = TargetFormat::Rgba8;
  std::vector<Step> steps;
  std::vector<uint32_t> patterns;  // canvases, which are its pass's first inputs
  PathLink path;
  int32_t shrinking = 1;  // a pattern's tile is drawn this many times too large, and then averaged down
  bool whole = false;     // its target covers all of it, and is filled once however many read it
  std::optional<Mixture> mixture;  // fills a whole canvas, in place of steps
  uint32_t background = 0;         // 0xRRGGBBAA
  bool linear = false;             // whether that must be turned into linear light
};

// Consecutive steps of one canvas that share a depth target.
struct DepthRun {
  struct Stretch {
    uint32_t firstStep;
    // Of the plane on which its steps lie, in their own order. Without one they are sorted.
    std::optional<float> drop;
  };

  uint32_t canvas = 0;
  uint32_t endStep = 0;  // the EndOfDepth
  std::vector<Stretch> stretches;
};

class Solid;
struct LabelSet;

struct PlannedSolid {
  std::shared_ptr<Solid> solid;
  PathLink path;
};

struct Plan {
  uint32_t background = 0;
  Finish finish;
  std::deque<Canvas> canvases;  // the frame's first
  std::vector<Composite> composites;
  std::vector<Command> commands;  // their ranges count steps, not yet shapes
  uint64_t instances = 0;
  uint32_t glowStrokes = 0;
  std::vector<DepthRun> depthRuns;
  std::vector<PlannedSolid> solids;
  std::vector<std::shared_ptr<LabelSet>> labels;

  // What steps point to.
  std::deque<Place> places;
  Lenses lenses;
  std::deque<Stance> stances;
  std::deque<v1::Item> resized;
  std::deque<PathLink> links;
  std::deque<std::string> fields;
  std::deque<PatternTargets> patterns;
  std::unique_ptr<Expander> expander;
};

struct PlanOptions {
  bool estimating = false;  // it counts the bulk that items expand into, and cannot be lowered
  bool bare = false;        // as for lowerBare
  bool picking = false;     // as for inspect
};

Plan planScene(const v1::Scene& scene, const v1::View& view, Palette& palette, PlanOptions options = {});

}  // namespace karat
