// Lowering takes two steps. The first walks the items in drawing order and gives each its run of shapes.
// The second fills those runs in parallel, in equal slices that ignore where items begin and end.
#include "kernel/scene/lower.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/scene/item.h"

namespace karat {
namespace {

// Small enough that a slice's columns are still in cache after they have been checked.
constexpr uint32_t kShapesPerSlice = 2048;

struct Viewport {
  Target target;
  double scale = 1;
};

Viewport viewportOf(const v1::Scene& scene, const v1::View& view) {
  if (scene.width() == 0) fail(ErrorCode::BadInput, "width: is required, and must be at least 1");
  if (scene.height() == 0) fail(ErrorCode::BadInput, "height: is required, and must be at least 1");
  if ((view.fit_width() == 0) != (view.fit_height() == 0)) {
    fail(ErrorCode::BadInput, "view: give both fitWidth and fitHeight, or neither");
  }
  checkedCoordinate("view.time", view.time());
  double scale = view.has_scale() ? checkedSize("view.scale", view.scale()) : 1;
  if (scale == 0) fail(ErrorCode::BadInput, "view.scale: must be more than 0");
  if (view.fit_width() != 0) {
    scale *= std::min(static_cast<double>(view.fit_width()) / scene.width(),
                      static_cast<double>(view.fit_height()) / scene.height());
  }
  const auto side = [&](const char* field, uint32_t size) {
    const double pixels = std::max(std::round(size * scale), 1.0);
    if (pixels > kMostFrameSide) {
      fail(ErrorCode::OverLimit, "{}: a frame of {} px is over the limit of {} px a side", field, pixels,
           kMostFrameSide);
    }
    return static_cast<uint32_t>(pixels);
  };
  return {{side("width", scene.width()), side("height", scene.height())}, scale};
}

// Calls visit(kind) with the item's Lines, Quads or GlowStroke, and gives an error its whole path.
template <typename Visit>
auto visitItem(const v1::Scene& scene, uint32_t layer, uint32_t index, Visit visit) {
  const v1::Item& item = scene.layers(static_cast<int>(layer)).items(static_cast<int>(index));
  const auto path = [=](const char* kind) {
    return [=] { return fmt::format("layers[{}].items[{}].{}", layer, index, kind); };
  };
  switch (item.kind_case()) {
    case v1::Item::kLines:
      return under(path("lines"), [&] { return visit(item.lines()); });
    case v1::Item::kQuads:
      return under(path("quads"), [&] { return visit(item.quads()); });
    case v1::Item::kGlowStroke:
      return under(path("glowStroke"), [&] { return visit(item.glow_stroke()); });
    default:
      break;
  }
  fail(ErrorCode::BadInput, "layers[{}].items[{}]: is empty; give it lines, quads or a glowStroke", layer,
       index);
}

struct Tally {
  uint64_t instances = 0;
  uint64_t glowStrokes = 0;

  void add(const v1::Scene& scene, uint32_t layer, uint32_t item) {
    visitItem(scene, layer, item, [&]<typename Kind>(const Kind& kind) {
      const char* column = std::is_same_v<Kind, v1::Quads> ? "centers" : "points";
      instances += countShapes(kind);
      glowStrokes += std::is_same_v<Kind, v1::GlowStroke> ? 1 : 0;
      if (instances > kMostInstances) {
        fail(ErrorCode::OverLimit, "{}: takes the scene over the limit of {} instances", column,
             kMostInstances);
      }
      if (glowStrokes > kMostGlowStrokes) {
        fail(ErrorCode::OverLimit, "{}: takes the scene over the limit of {} glow strokes", column,
             kMostGlowStrokes);
      }
    });
  }
};

std::vector<uint32_t> layersInDrawingOrder(const v1::Scene& scene) {
  std::vector<uint32_t> order(scene.layers().size());
  std::iota(order.begin(), order.end(), 0);
  const auto z = [&](uint32_t layer) { return scene.layers(static_cast<int>(layer)).z(); };
  for (const uint32_t layer : order) {
    under([&] { return fmt::format("layers[{}]", layer); }, [&] { checkedCoordinate("z", z(layer)); });
  }
  std::ranges::stable_sort(order, {}, z);
  return order;
}

class Lowering {
 public:
  Lowering(const v1::Scene& scene, const v1::View& view)
      : scene_(scene), viewport_(viewportOf(scene, view)), palette_(scene) {}

  DrawList run(const Cancellation& cancellation) && {
    const uint32_t background =
        scene_.background().empty() ? 0 : palette_.colour("background", scene_.background());
    planCommands();
    const uint64_t work = fillCommands(cancellation);
    if (work > kMostShadedPixels) {
      fail(ErrorCode::OverLimit, "layers: drawing these would shade {:.3g} pixels, over the limit of {:.3g}",
           static_cast<double>(work), static_cast<double>(kMostShadedPixels));
    }
    list_.targets = {viewport_.target};
    list_.passes = {{0, background, {0, static_cast<uint32_t>(list_.shapes.size())}, work}};
    return std::move(list_);
  }

 private:
  // What a command needs beyond what the DrawList keeps.
  struct Setting {
    PixelRect clip;
    uint32_t ladder;
  };

  template <typename Message, typename Path>
  PixelRect clipOf(const Message& message, const PixelRect& outer, Path path) const {
    if (!message.has_clip()) return outer;
    return under(path, [&] { return clipWithin(outer, message.clip(), viewport_.scale); });
  }

  void planCommands() {
    Tally tally;
    for (const uint32_t layerIndex : layersInDrawingOrder(scene_)) {
      const v1::Layer& layer = scene_.layers(static_cast<int>(layerIndex));
      const PixelRect layerClip =
          clipOf(layer, viewport_.target.bounds(), [&] { return fmt::format("layers[{}]", layerIndex); });
      for (uint32_t item = 0; item < static_cast<uint32_t>(layer.items_size()); ++item) {
        const PixelRect clip = clipOf(layer.items(static_cast<int>(item)), layerClip,
                                      [&] { return fmt::format("layers[{}].items[{}]", layerIndex, item); });
        settings_.push_back({clip, static_cast<uint32_t>(tally.glowStrokes)});
        const auto begin = static_cast<uint32_t>(tally.instances);
        tally.add(scene_, layerIndex, item);
        list_.commands.push_back({layerIndex, item, {begin, static_cast<uint32_t>(tally.instances)}});
      }
    }
    list_.shapes = Buffer<Shape>(tally.instances);
    list_.ladders = Buffer<GlowLadder>(tally.glowStrokes);
  }

  uint64_t fillCommands(const Cancellation& cancellation) {
    // The last slice is never full, so it also takes the empty items at the very end.
    std::vector<std::exception_ptr> errors(list_.shapes.size() / kShapesPerSlice + 1);
    std::atomic<uint64_t> work = 0;
    parallelFor(errors.size(), errors.size() > 4 ? 1 : 4, [&](size_t begin, size_t end) {
      for (auto slice = static_cast<uint32_t>(begin); slice < end; ++slice) {
        try {
          cancellation.throwIfFired();
          work += fillSlice({slice * kShapesPerSlice, (slice + 1) * kShapesPerSlice});
        } catch (const Error&) {
          errors[slice] = std::current_exception();
          return;
        }
      }
    });
    // The first in drawing order, so that the message does not depend on which thread was quickest.
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
    return work;
  }

  uint64_t fillSlice(IndexRange slice) {
    const std::vector<Command>& commands = list_.commands;
    // An empty item still has fields to check. It belongs to the slice in which it starts.
    const auto before = [&](const Command& command) {
      return command.shapes.begin < slice.begin && command.shapes.end <= slice.begin;
    };
    ShapeMaker maker(viewport_.target, viewport_.scale);
    for (auto command = std::ranges::partition_point(commands, before);
         command != commands.end() && command->shapes.begin < slice.end; ++command) {
      const Setting& setting = settings_[command - commands.begin()];
      const IndexRange run = command->shapes;
      maker.clipTo(setting.clip);
      const ItemJob job{
          palette_,
          maker,
          {std::max(run.begin, slice.begin) - run.begin, std::min(run.end, slice.end) - run.begin},
          list_.shapes.data() + run.begin};
      visitItem(scene_, command->layer, command->item, [&]<typename Kind>(const Kind& kind) {
        if constexpr (std::is_same_v<Kind, v1::GlowStroke>) {
          lowerItem(kind, job, list_.ladders.data(), setting.ladder);
        } else {
          lowerItem(kind, job);
        }
      });
    }
    return maker.work();
  }

  const v1::Scene& scene_;
  Viewport viewport_;
  Palette palette_;
  std::vector<Setting> settings_;  // one for each command
  DrawList list_;
};

}  // namespace

SceneCost estimateCost(const v1::Scene& scene, const v1::View& view) {
  const Target target = viewportOf(scene, view).target;
  Tally tally;
  for (int layer = 0; layer < scene.layers_size(); ++layer) {
    for (int item = 0; item < scene.layers(layer).items_size(); ++item) tally.add(scene, layer, item);
  }
  return {target.width, target.height, tally.instances,
          target.bytes() + tally.instances * sizeof(Shape) + tally.glowStrokes * sizeof(GlowLadder)};
}

DrawList lower(const v1::Scene& scene, const v1::View& view, const Cancellation& cancellation) {
  return Lowering(scene, view).run(cancellation);
}

}  // namespace karat
