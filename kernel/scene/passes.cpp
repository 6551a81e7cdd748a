#include "kernel/scene/passes.h"

#include <map>

#include "kernel/scene/post/chain.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

constexpr uint64_t kLeastBytesWorthABreak = uint64_t{32} << 20;

Target floatTargetOf(const PixelRect& canvas) {
  return {static_cast<uint32_t>(canvas.right), static_cast<uint32_t>(canvas.bottom), TargetFormat::Float};
}

class PassBuilder {
 public:
  PassBuilder(const Plan& plan, std::span<const uint64_t> work, DrawList& list)
      : plan_(plan), work_(work), list_(list), sink_(*list.side), passes_(list, sink_.side()) {}

  void addFrame() {
    const uint32_t drawn = addCanvas(0, false).value_or(0);
    addPostPasses(plan_.finish, drawn, (plan_.background & 0xff) == 0xff, passes_);
  }

 private:
  // Returns its target, or nothing if it is cut to its content and has none.
  std::optional<uint32_t> addCanvas(uint32_t index, bool cutToContent) {
    const Canvas& canvas = plan_.canvases[index];
    const uint64_t liveBefore = mark();
    Pass pass{.background = index == 0 ? plan_.background : canvas.background,
              .work = work_[index],
              .plain = canvas.format != TargetFormat::LinearFloat,
              .linear = index == 0 ? plan_.finish.hdr : canvas.linear};
    if (!canvas.steps.empty())
      pass.shapes = {canvas.steps.front().shapes.begin, canvas.steps.back().shapes.end};
    for (const uint32_t pattern : canvas.patterns) pass.inputs.push_back(addTile(pattern));

    // A shadow and its content follow one another, and share a target.
    uint32_t latestCanvas = 0;
    std::optional<uint32_t> latestTarget;
    bool hasLayers = false;
    int depth = 0;
    const uint64_t liveWithTiles = mark();
    for (const Step& step : canvas.steps) {
      pass.deep = pass.deep || step.deep;
      pass.plain = pass.plain && !step.deep && (step.kind == Step::Kind::Batch || step.shapes.size() == 0);
      if (step.kind == Step::Kind::Marker) {
        hasLayers = true;
        depth += step.number == kPushLayer ? 1 : -1;
      }
      if (step.kind == Step::Kind::Break && depth == 0 && paysToBreak(canvas, pass, mark() - liveWithTiles)) {
        releaseTo(liveWithTiles);
        breakPass(step, canvas, pass);
      }
      if (step.kind != Step::Kind::Composite) continue;
      const Composite& composite = plan_.composites[step.number];
      if (std::exchange(latestCanvas, composite.canvas) != composite.canvas) {
        latestTarget =
            plan_.canvases[latestCanvas].whole ? addWholeCanvas(latestCanvas) : addCanvas(latestCanvas, true);
      }
      if (latestTarget) addComposite(step, *latestTarget, canvas, pass);
    }

    PixelRect bounds = canvas.bounds;
    if (hasLayers || cutToContent) {
      const PixelRect content = boundLayers(pass);
      if (cutToContent) bounds = content;
    }
    releaseTo(liveBefore);
    if (index == 0) {
      pass.samples = plan_.finish.samples;
      return passes_.add(std::move(pass), plan_.finish.drawn());
    }
    if (bounds.empty()) return std::nullopt;
    return addPass(std::move(pass),
                   {static_cast<uint32_t>(bounds.width()), static_cast<uint32_t>(bounds.height()),
                    canvas.format, bounds.left, bounds.top},
                   canvas.path);
  }

  // A pass holds every blur that it composites until it has run, which thousands of shadows cannot afford.
  // The next pass covers its own background with the picture so far, which a translucent one would show
  // through.
  static bool paysToBreak(const Canvas& canvas, const Pass& pass, uint64_t heldBytes) {
    const uint32_t alpha = pass.background & 0xff;
    return (alpha == 0 || alpha == 0xff) &&
           heldBytes > std::max(kLeastBytesWorthABreak, 4 * floatTargetOf(canvas.bounds).bytes());
  }

  // Runs the pass as far as `step`, and leaves the rest of it. The picture travels as floats, so not a bit
  // changes.
  void breakPass(const Step& step, const Canvas& canvas, Pass& pass) {
    Pass done = pass;
    done.shapes.end = pass.shapes.begin = step.shapes.begin;
    boundLayers(done);
    const Target picture = floatTargetOf(canvas.bounds);
    pass.inputs.resize(canvas.patterns.size());
    PaintRecord record = textureRecord(kTarget, kClear, picture.width, picture.height);
    record.data = static_cast<uint>(pass.inputs.size());
    pass.inputs.push_back(addPass(std::move(done), picture, step.path));
    pass.work = areaOf(canvas.bounds);

    sink_.clipTo(canvas.bounds, canvas.bounds);
    sink_.addSolid(paintedBrush(record, {}, Brush::solid(0xff), sink_.side()), canvas.bounds);
    list_.shapes[step.shapes.begin] = sink_.shapes().back();
  }

  uint32_t addPass(Pass pass, const Target& target, const PathLink& path) {
    return under([&] { return path.text(); }, [&] { return passes_.add(std::move(pass), target); });
  }

  // It is held from then on, for whatever else may read it.
  uint32_t addWholeCanvas(uint32_t index) {
    if (const auto known = wholeTargets_.find(index); known != wholeTargets_.end()) return known->second;
    const Canvas& canvas = plan_.canvases[index];
    uint32_t target = 0;
    if (canvas.mixture) {
      std::vector<uint32_t> inputs;
      for (const uint32_t source : canvas.mixture->canvases) inputs.push_back(addWholeCanvas(source));
      target =
          under([&] { return canvas.path.text(); },
                [&] {
                  return passes_.addEffect({&canvas.mixture->step, 1}, inputs, floatTargetOf(canvas.bounds));
                });
    } else {
      target = addCanvas(index, false).value_or(0);
    }
    wholeBytes_ += list_.targets[target].bytes();
    return wholeTargets_[index] = target;
  }

  // Targets made since `mark` was taken have fallen out of use, except those of whole canvases.
  uint64_t mark() const { return passes_.liveBytes - wholeBytes_; }
  void releaseTo(uint64_t mark) { passes_.liveBytes = mark + wholeBytes_; }

  uint32_t addTile(uint32_t index) {
    const Canvas& canvas = plan_.canvases[index];
    uint32_t tile = addCanvas(index, false).value_or(0);
    for (const bool vertical : {true, false}) {
      const int32_t length = vertical ? canvas.bounds.bottom : canvas.bounds.right;
      tile =
          addFilter(tile, planShrinkingAxis(length, canvas.shrinking, sink_.side()), vertical, canvas.path);
    }
    return tile;
  }

  uint32_t addFilter(uint32_t source, const BlurAxis& axis, bool vertical, const PathLink& path) {
    return under([&] { return path.text(); }, [&] { return passes_.addFilter(source, axis, vertical); });
  }

  void addComposite(const Step& step, uint32_t source, const Canvas& outer, Pass& pass) {
    const Composite& composite = plan_.composites[step.number];
    if (composite.foreshortening)
      return addForeshortened(step, *composite.foreshortening, source, outer, pass);
    const std::optional<Affine> canvasFromOuter = composite.outerFromCanvas.inverse();
    if (!canvasFromOuter) return;
    if (composite.opacity) return addPadded(step, *canvasFromOuter, source, outer, pass);
    const Target drawn = list_.targets[source];
    const PixelRect content = drawn.bounds();
    const PixelRect visible =
        pixelsTouching(transformedBox(*canvasFromOuter, boxOf(step.place->clip)).grown({1, 1}),
                       plan_.canvases[composite.canvas].bounds);
    const BlurAxis across = planBlurAxis(composite.sigma.x, {content.left, content.right},
                                         {visible.left, visible.right}, sink_.side());
    const BlurAxis down = planBlurAxis(composite.sigma.y, {content.top, content.bottom},
                                       {visible.top, visible.bottom}, sink_.side());
    if (across.length == 0 || down.length == 0) return;

    // Going down first reads whole rows, and leaves fewer of them for the slower way across.
    const uint32_t halfway = addFilter(source, down, true, step.path);
    const uint32_t blurred = addFilter(halfway, across, false, step.path);
    if (halfway != source && halfway != blurred) passes_.liveBytes -= list_.targets[halfway].bytes();

    const Affine outerFromTexture = composite.outerFromCanvas *
                                    Affine::translation({across.origin, down.origin}) *
                                    Affine::scaling(across.step, down.step);
    const Affine textureFromOuter = outerFromTexture.inverse().value_or(Affine{});
    const bool exact = hitsTexelCentres(textureFromOuter);
    const uint colour = composite.tint                              ? kAlphaOnly
                        : drawn.format == TargetFormat::LinearFloat ? kFromLinearLight
                                                                    : 0;
    PaintRecord record =
        textureRecord(kTarget, kClear | (exact ? 0 : kBilinear) | colour, across.length, down.length);
    record.data = static_cast<uint>(pass.inputs.size());
    pass.inputs.push_back(blurred);

    const double fringe = exact ? 0 : 0.5;
    const Box reach =
        Box{{0, 0}, {static_cast<double>(across.length), static_cast<double>(down.length)}}.grown(
            {fringe, fringe});
    setShapeOf(
        step,
        paintedBrush(record, textureFromOuter, Brush::solid(composite.tint.value_or(0xff)), sink_.side()),
        pixelsTouching(transformedBox(outerFromTexture, reach), outer.bounds), outer, pass);
  }

  void addPadded(const Step& step, Affine textureFromOuter, uint32_t source, const Canvas& outer,
                 Pass& pass) {
    // Bilinear sampling would skip pixels of a picture that shrinks to half or less, so they are averaged
    // first.
    const Composite& composite = plan_.composites[step.number];
    for (const bool vertical : {true, false}) {
      const auto length =
          static_cast<int32_t>(vertical ? list_.targets[source].height : list_.targets[source].width);
      const double shown =
          lengthOf(vertical ? composite.outerFromCanvas.yAxis : composite.outerFromCanvas.xAxis);
      const auto factor =
          static_cast<int32_t>(std::clamp(1 / shown + 1e-6, 1.0, std::min(1.0 * length, 1024.0)));
      if (factor == 1) continue;
      BlurAxis axis = planShrinkingAxis(length + factor - 1, factor, sink_.side());
      axis.filter->mirrors = true;
      source = addFilter(source, axis, vertical, step.path);
      textureFromOuter =
          Affine::scaling(vertical ? 1 : 1.0 / factor, vertical ? 1.0 / factor : 1) * textureFromOuter;
    }
    const Target& drawn = list_.targets[source];
    PaintRecord record = textureRecord(kTarget, kPad | (hitsTexelCentres(textureFromOuter) ? 0 : kBilinear),
                                       drawn.width, drawn.height);
    record.data = static_cast<uint>(pass.inputs.size());
    pass.inputs.push_back(source);
    setShapeOf(step, paintedBrush(record, textureFromOuter, {.alpha = *composite.opacity}, sink_.side()),
               outer.bounds, outer, pass);
  }

  void addForeshortened(const Step& step, Foreshortening map, uint32_t source, const Canvas& outer,
                        Pass& pass) {
    const Target& drawn = list_.targets[source];
    const Point corner = boxOf(drawn.bounds()).low;
    map.numerator.yAxis = map.numerator.yAxis - corner * map.perRow;
    map.numerator.origin = map.numerator.origin - corner * map.atTop;
    PaintRecord record =
        textureRecord(kTarget, kClear | kBilinear | kForeshortened, drawn.width, drawn.height);
    record.values[2] = paintValue(map.perRow);
    record.values[3] = paintValue(map.atTop);
    record.data = static_cast<uint>(pass.inputs.size());
    pass.inputs.push_back(source);
    setShapeOf(step, paintedBrush(record, map.numerator, Brush::solid(0xff), sink_.side()), outer.bounds,
               outer, pass);
  }

  void setShapeOf(const Step& step, const Brush& brush, const PixelRect& area, const Canvas& outer,
                  Pass& pass) {
    const size_t shapesBefore = sink_.shapes().size();
    sink_.clipTo(step.place->clip, outer.bounds);
    sink_.addSolid(brush, area);
    if (sink_.shapes().size() == shapesBefore) return;
    list_.shapes[step.shapes.begin] = sink_.shapes().back();
    pass.work += areaOf(boundsOf(sink_.shapes().back()));
  }

  // Gives each push and pop the bounds of what shows through it, and returns those of the whole pass. Every
  // shape between a push and its pop ends up within their bounds, so a tile meets all three or none.
  PixelRect boundLayers(Pass& pass) {
    struct Open {
      uint32_t push;
      PixelRect content;
    };
    std::vector<Open> open{{}};
    for (uint32_t index = pass.shapes.begin; index < pass.shapes.end; ++index) {
      const Shape& shape = list_.shapes[index];
      const uint kind = shape.style & kKindMask;
      if (kind < kPushLayer || kind == kInDepth) {
        open.back().content = unite(open.back().content, boundsOf(shape));
      } else if (kind == kPushLayer) {
        open.push_back({index});
        pass.layers = std::max(pass.layers, static_cast<uint32_t>(open.size() - 1));
      } else {
        const Open popped = open.back();
        open.pop_back();
        Open& under = open.back();
        if (kind != kMaskLayer) {
          under.content = unite(under.content, popped.content);
        } else if ((shape.style >> 8 & kMaskInverted) == 0) {
          under.content = intersect(under.content, popped.content);
        }
        const PixelRect bounds = kind == kMaskLayer ? under.content : popped.content;
        for (const uint32_t marker : {popped.push, index})
          setBounds(list_.shapes[marker], bounds.empty() ? PixelRect{} : bounds);
        // Outside both the mask and what it masks, neither need be drawn.
        if (kind == kMaskLayer) confine({under.push + 1, index}, bounds);
        pass.work += areaOf(bounds);
      }
    }
    return open.back().content;
  }

  void confine(IndexRange shapes, const PixelRect& bounds) {
    for (uint32_t index = shapes.begin; index < shapes.end; ++index) {
      const PixelRect within = intersect(boundsOf(list_.shapes[index]), bounds);
      setBounds(list_.shapes[index], within.empty() ? PixelRect{} : within);
    }
  }

  const Plan& plan_;
  std::span<const uint64_t> work_;
  DrawList& list_;
  ShapeSink sink_;
  PassList passes_;
  std::map<uint32_t, uint32_t> wholeTargets_;  // by canvas
  uint64_t wholeBytes_ = 0;
};

}  // namespace

void addPasses(const Plan& plan, std::span<const uint64_t> work, DrawList& list) {
  PassBuilder(plan, work, list).addFrame();
}

}  // namespace karat
