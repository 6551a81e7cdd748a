// What lowering a path, an image or text is given. Items are lowered in parallel, each by one thread.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/base/cancellation.h"
#include "kernel/draw/shape_maker.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/scene/fields.h"

namespace karat {

class SceneAssets;
class PatternTargets;

// In an item that has instances: one of them, and how many shapes the sink holds once it is lowered.
struct InstanceEnd {
  uint32_t instance;
  uint32_t shapes;
};

struct VectorJob {
  const Palette& palette;
  SceneAssets& assets;
  const PatternTargets& patterns;
  const Cancellation& cancellation;
  Affine canvasFromItem;  // it may flatten the plane; fields are checked all the same
  ShapeSink& sink;
  std::vector<InstanceEnd>* instanceEnds = nullptr;  // only for picking

  void endInstance(uint32_t instance) const {
    if (instanceEnds) instanceEnds->push_back({instance, static_cast<uint32_t>(sink.shapes().size())});
  }

  // Whether edges are hard, given whether the item asks for that: see kWidestSmoothLine.
  bool fillsHard(bool asked) const { return asked || sink.samples() > 1; }
  bool strokesHard(bool asked, double width) const {
    return asked ||
           (sink.samples() > 1 && width * canvasFromItem.largestScale() > kWidestSmoothLine * sink.samples());
  }
};

}  // namespace karat
