// Lowering plans the scene's steps, lowers the items that cannot count their shapes beforehand, gives every
// step its run of shapes, fills those runs, and then builds the passes. The two middle stages are parallel.
#include "kernel/scene/lower.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "kernel/asset/scene_assets.h"
#include "kernel/base/parallel.h"
#include "kernel/outline/fill.h"
#include "kernel/scene/camera/depth_order.h"
#include "kernel/scene/camera/ground_outlines.h"
#include "kernel/scene/camera/projected.h"
#include "kernel/scene/cells/cells_item.h"
#include "kernel/scene/inspect.h"
#include "kernel/scene/item.h"
#include "kernel/scene/passes.h"
#include "kernel/scene/post/shape_lighter.h"
#include "kernel/scene/text/text_item.h"
#include "kernel/scene/vector/blurred_rect_item.h"
#include "kernel/scene/vector/image_item.h"
#include "kernel/scene/vector/path_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// Small enough that a slice's columns are still in cache after they have been checked.
constexpr uint32_t kShapesPerSlice = 2048;
constexpr uint64_t kMostShapes = 3 * kMostInstances;

// Keeps the error of the lowest index, so that the message does not depend on which thread was quickest.
class FirstError {
 public:
  // Runs work(i) for each index that could still matter.
  template <typename Work>
  void guard(size_t begin, size_t end, Work work) {
    for (size_t index = begin; index < end && index < first_; ++index) {
      try {
        work(index);
      } catch (const Error&) {
        const std::lock_guard lock(mutex_);
        if (index > first_) return;
        first_ = index;
        error_ = std::current_exception();
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::atomic<size_t> first_ = SIZE_MAX;
  std::exception_ptr error_;
};

// There are never more sinks than threads, because each holds a partly filled page of the side store.
class SinkPool {
 public:
  ShapeSink& borrow(SideStore& store, uint32_t samples) {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return all_.emplace_back(store, samples).sink;
    ShapeSink& sink = *idle_.back();
    idle_.pop_back();
    return sink;
  }

  void giveBack(ShapeSink& sink) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(&sink);
  }

 private:
  // Threads write to their sinks all the time, so no two may share a cache line.
  struct alignas(128) Apart {
    Apart(SideStore& store, uint32_t samples) : sink(store, samples) {}
    ShapeSink sink;
  };

  std::mutex mutex_;
  std::deque<Apart> all_;
  std::vector<ShapeSink*> idle_;
};

void lowerClip(const Step& step, const VectorJob& job) {
  Outline outline;
  const v1::Path& path = step.item->group().clip_path();
  const bool rectangle = step.kind == Step::Kind::ClipRect;
  if (rectangle) {
    const v1::Rect& clip = step.item->clip();
    outline.addRoundedRect({clip.x(), clip.y()}, {clip.width(), clip.height()});
  } else {
    readBareOutline(path, outline);
  }
  fillOnGround(outline, rectangle ? FillRule::NonZero : fillRuleOf(path),
               job.fillsHard(rectangle || path.hard_edges()), Brush::solid(0xffffffff), *step.place, job);
}

void refuseTooMuchWork(uint64_t work) {
  if (work <= kMostShadedPixels) return;
  fail(ErrorCode::OverLimit, "layers: drawing these would shade {:.3g} pixels, over the limit of {:.3g}",
       static_cast<double>(work), static_cast<double>(kMostShadedPixels));
}

// A path's work is known once it has been rasterised, and for thousands of vast ones that takes seconds.
void refuseVastFills(std::span<Step* const> steps, const PixelRect& frame) {
  if (steps.size() * frame.width() * frame.height() <= kMostShadedPixels) return;
  uint64_t work = 0;
  for (const Step* step : steps) {
    const Place& place = *step->place;
    if (place.stance || step->kind != Step::Kind::Vector) continue;
    work += static_cast<uint64_t>(leastFilledPixels(step->item->path(), place.canvasFromItem, place.clip));
  }
  refuseTooMuchWork(work);
}

class Lowering {
 public:
  Lowering(const v1::Scene& scene, const v1::View& view, SceneAssets& assets,
           const Cancellation& cancellation, PlanOptions options = {})
      : scene_(scene),
        time_(view.time()),
        assets_(assets),
        cancellation_(cancellation),
        picking_(options.picking),
        palette_(scene, view.time()),
        plan_(planScene(scene, view, palette_, options)),
        work_(plan_.canvases.size()) {}

  DrawList run() && {
    lowerInSceneOrder();
    sortByDepth(plan_, list_);
    return std::move(list_);
  }

  Inspection inspect() && {
    lowerInSceneOrder();
    return {std::move(plan_), std::move(list_), std::move(instanceEnds_)};
  }

 private:
  void lowerInSceneOrder() {
    prepareProjected(plan_, palette_, assets_, cancellation_);
    list_.ladders = Buffer<GlowLadder>(plan_.glowStrokes);
    lowerUncountedSteps();
    placeSteps();
    if (plan_.finish.hdr) lighter_.emplace(list_);
    fillSteps();
    addPasses(plan_, work_, list_);
    finishLighting();
    uint64_t work = 0;
    for (const Pass& pass : list_.passes) work += pass.work;
    refuseTooMuchWork(work);
  }

  void addWork(uint32_t canvas, uint64_t work) { std::atomic_ref(work_[canvas]) += work; }

  void lowerUncountedSteps() {
    std::vector<Step*> steps;
    for (Canvas& canvas : plan_.canvases) {
      for (Step& step : canvas.steps) {
        if (step.kind == Step::Kind::Vector || step.kind == Step::Kind::ClipPath ||
            step.kind == Step::Kind::ClipRect)
          steps.push_back(&step);
      }
    }
    refuseVastFills(steps, plan_.canvases[0].bounds);
    if (picking_) {
      for (const Step* step : steps) instanceEnds_[step];
    }
    std::atomic<uint64_t> shapes = plan_.instances;
    FirstError errors;
    // A few items are seldom worth waking other threads for.
    parallelFor(steps.size(), steps.size() > 8 ? 1 : 8, [&](size_t begin, size_t end) {
      ShapeSink& sink = sinks_.borrow(*list_.side, plan_.finish.samples);
      // Shared counts are brought up to date now and then, since threads would fight over them at each item.
      uint64_t countedWork = sink.work();
      size_t countedShapes = sink.shapes().size();
      errors.guard(begin, end, [&](size_t index) {
        Step& step = *steps[index];
        under([&] { return step.path.text(); },
              [&] {
                lowerUncounted(step, sink);
                const bool lastOnCanvas =
                    index + 1 == end || steps[index + 1]->place->canvas != step.place->canvas;
                if (!lastOnCanvas && sink.shapes().size() < countedShapes + kShapesPerSlice) return;
                addWork(step.place->canvas, sink.work() - std::exchange(countedWork, sink.work()));
                if ((shapes += sink.shapes().size() - std::exchange(countedShapes, sink.shapes().size())) >
                    kMostShapes) {
                  fail(ErrorCode::OverLimit, ": takes the scene over the limit of {} pieces of geometry",
                       kMostShapes);
                }
                cancellation_.throwIfFired();
              });
        refuseTooMuchWork(sink.work());
      });
      sinks_.giveBack(sink);
    });
    errors.rethrow();
  }

  void lowerUncounted(Step& step, ShapeSink& sink) {
    const Place& place = *step.place;
    sink.clipTo(place.clip, plan_.canvases[place.canvas].bounds);
    const VectorJob job{palette_,
                        assets_,
                        step.patterns ? *step.patterns : noPatterns_,
                        cancellation_,
                        place.canvasFromItem,
                        sink,
                        picking_ ? &instanceEnds_.at(&step) : nullptr};
    step.sink = &sink;
    step.firstInSink = static_cast<uint32_t>(sink.shapes().size());
    if (step.kind != Step::Kind::Vector) {
      lowerClip(step, job);
    } else if (place.stance || step.item->has_labels()) {
      lowerProjected(step, plan_, job, list_.ladders.data());
    } else {
      lowerVectorItem(*step.item, step.number, job);
    }
    step.shapes = {0, static_cast<uint32_t>(sink.shapes().size()) - step.firstInSink};
  }

  void lowerVectorItem(const v1::Item& item, uint32_t ladder, const VectorJob& job) {
    if (item.has_path()) return lowerItem(item.path(), job);
    if (item.has_text()) return lowerItem(item.text(), job);
    if (item.has_image()) return lowerItem(item.image(), job);
    if (item.has_cells()) return lowerItem(item.cells(), scene_, time_, job);
    if (item.has_blurred_rect()) return lowerItem(item.blurred_rect(), job);
    if (item.has_lines()) return lowerAsOutlines(item.lines(), job);
    if (item.has_quads()) return lowerAsOutlines(item.quads(), job);
    lowerFlattened(item.glow_stroke(), job, list_.ladders.data(), ladder);
  }

  void placeSteps() {
    uint32_t next = 0;
    ordered_.reserve(plan_.canvases[0].steps.size());
    for (Canvas& canvas : plan_.canvases) {
      for (Step& step : canvas.steps) {
        step.shapes = {next, next + step.shapes.size()};
        next = step.shapes.end;
        ordered_.push_back(&step);
      }
    }
    list_.shapes = Buffer<Shape>(next);

    const std::vector<Step>& steps = plan_.canvases[0].steps;
    const auto shapesBefore = [&](uint32_t step) { return step == 0 ? 0 : steps[step - 1].shapes.end; };
    list_.commands = std::move(plan_.commands);
    for (Command& command : list_.commands)
      command.shapes = {shapesBefore(command.shapes.begin), shapesBefore(command.shapes.end)};
  }

  // In equal slices, which ignore where steps begin and end.
  void fillSteps() {
    // The last slice is never full, so it also takes the empty steps at the very end.
    const size_t slices = list_.shapes.size() / kShapesPerSlice + 1;
    FirstError errors;
    parallelFor(slices, slices > 4 ? 1 : 4, [&](size_t begin, size_t end) {
      errors.guard(begin, end, [&](size_t slice) {
        cancellation_.throwIfFired();
        const auto first = static_cast<uint32_t>(slice * kShapesPerSlice);
        fillSlice({first, first + kShapesPerSlice});
      });
    });
    errors.rethrow();
  }

  void fillSlice(IndexRange slice) {
    // An empty batch still has fields to check. It belongs to the slice in which it starts.
    const auto before = [&](const Step* step) {
      return step->shapes.begin < slice.begin && step->shapes.end <= slice.begin;
    };
    const Place* place = nullptr;
    std::optional<ShapeMaker> maker;
    for (auto next = std::ranges::partition_point(ordered_, before);
         next != ordered_.end() && (*next)->shapes.begin < slice.end; ++next) {
      const Step& step = **next;
      const IndexRange run = step.shapes;
      const IndexRange part{std::max(run.begin, slice.begin) - run.begin,
                            std::min(run.end, slice.end) - run.begin};
      Shape* const shapes = list_.shapes.data() + run.begin;
      if (step.sink) {
        std::copy_n(step.sink->shapes().data() + step.firstInSink + part.begin, part.size(),
                    shapes + part.begin);
      } else if (step.deep || (step.kind == Step::Kind::Batch && step.place->stance)) {
        fillProjected(step, part, shapes);
      } else if (step.kind != Step::Kind::Batch) {
        *shapes = {.alpha = step.alpha, .style = step.kind == Step::Kind::Marker ? step.number : 0};
      } else {
        if (place != step.place) {
          if (maker) addWork(place->canvas, maker->work());
          place = step.place;
          maker.emplace(plan_.canvases[place->canvas].bounds, place->canvasFromItem, place->clip,
                        plan_.finish.samples);
        }
        under([&] { return step.path.text(); },
              [&] {
                lowerBatch(*step.item, step.number, {palette_, *maker, part, shapes});
              });
      }
      if (!lighter_ || !step.intensity) continue;
      lighter_->light({shapes + part.begin, part.size()}, *step.intensity);
      if (step.deep && step.item && (step.item->has_glow_stroke() || step.item->has_glow_stroke3d()))
        lighter_->lightLadder(step.number, *step.intensity);
    }
    if (maker) addWork(place->canvas, maker->work());
  }

  void fillProjected(const Step& step, IndexRange part, Shape* shapes) {
    ShapeSink& sink = sinks_.borrow(*list_.side, plan_.finish.samples);
    const ProjectedJob job{palette_, sink, list_.ladders.data(), part, shapes};
    addWork(step.place->canvas,
            under([&] { return step.path.text(); }, [&] { return lowerProjected(step, plan_, job); }));
    sinks_.giveBack(sink);
  }

  // A composite has had no shape until now, and a shadow's has a colour.
  void finishLighting() {
    if (!lighter_) return;
    for (const Step* step : ordered_) {
      if (step->kind == Step::Kind::Composite && step->intensity)
        lighter_->light({&list_.shapes[step->shapes.begin], 1}, *step->intensity);
    }
    SideWriter side(*list_.side);
    lighter_->finish(side);
  }

  void lowerBatch(const v1::Item& item, uint32_t ladder, const ItemJob& job) {
    if (item.has_lines()) return lowerItem(item.lines(), job);
    if (item.has_quads()) return lowerItem(item.quads(), job);
    lowerItem(item.glow_stroke(), job, list_.ladders.data(), ladder);
  }

  const v1::Scene& scene_;
  double time_;
  SceneAssets& assets_;
  const Cancellation& cancellation_;
  const bool picking_;
  Palette palette_;
  Plan plan_;
  const PatternTargets noPatterns_;
  std::vector<uint64_t> work_;        // for each canvas
  std::vector<const Step*> ordered_;  // by their shapes
  SinkPool sinks_;
  std::map<const Step*, std::vector<InstanceEnd>> instanceEnds_;
  DrawList list_;
  std::optional<ShapeLighter> lighter_;
};

}  // namespace

SceneCost estimateCost(const v1::Scene& scene, const v1::View& view) {
  Palette palette(scene, view.time());
  const Plan plan = planScene(scene, view, palette, {.estimating = true});
  const Target& frame = plan.finish.frame;
  return {frame.width, frame.height, plan.instances,
          plan.finish.bytes() + plan.instances * sizeof(Shape) + plan.glowStrokes * sizeof(GlowLadder)};
}

DrawList lower(const v1::Scene& scene, const v1::View& view, SceneAssets& assets,
               const Cancellation& cancellation) {
  return Lowering(scene, view, assets, cancellation).run();
}

DrawList lower(const v1::Scene& scene, const v1::View& view, const Cancellation& cancellation) {
  SceneAssets assets(scene);
  return lower(scene, view, assets, cancellation);
}

DrawList lowerBare(const v1::Scene& scene, const v1::View& view) {
  SceneAssets assets(scene);
  return Lowering(scene, view, assets, {}, {.bare = true}).inspect().list;
}

Inspection inspect(const v1::Scene& scene, const v1::View& view, SceneAssets& assets,
                   const Cancellation& cancellation) {
  return Lowering(scene, view, assets, cancellation, {.bare = true, .picking = true}).inspect();
}

}  // namespace karat
