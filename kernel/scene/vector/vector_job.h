// What lowering a path, an image or text is given. Items are lowered in parallel, each by one thread.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/base/cancellation.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/scene/fields.h"

namespace karat {

class SceneAssets;
class PatternTargets;

struct VectorJob {
  const Palette& palette;
  SceneAssets& assets;
  const PatternTargets& patterns;
  const Cancellation& cancellation;
  Affine canvasFromItem;  // it may flatten the plane; fields are checked all the same
  ShapeSink& sink;
};

}  // namespace karat
