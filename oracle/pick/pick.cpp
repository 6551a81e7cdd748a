#include "oracle/pick/pick.h"

#include "kernel/scene/camera/kinds.h"
#include "kernel/scene/camera/solids.h"
#include "kernel/scene/viewport.h"
#include "oracle/pick/silhouettes.h"

namespace karat {
namespace {

// For steps and for commands.
template <typename Run>
const Run& runHolding(const std::vector<Run>& runs, uint32_t shape) {
  return *std::ranges::partition_point(runs, [&](const Run& run) { return run.shapes.end <= shape; });
}

bool isPickable(const Step& step) {
  for (const PathLink* link = &step.path; link; link = link->parent) {
    if (link->part && !link->part->pickable) return false;
  }
  return true;
}

uint32_t instanceOf(const Inspection& inspection, const Step& step, uint32_t shape) {
  const uint32_t offset = shape - step.shapes.begin;
  uint32_t instance = 0;
  if (step.kind == Step::Kind::Batch) {
    instance = isSolid(*step.item) ? inspection.plan.solids[step.number].solid->instanceOf(offset) : offset;
  } else if (step.kind == Step::Kind::Vector) {
    const std::vector<InstanceEnd>& ends = inspection.instanceEnds.at(&step);
    const auto end = std::ranges::upper_bound(ends, step.firstInSink + offset, {}, &InstanceEnd::shapes);
    if (end != ends.end()) instance = end->instance;
  }
  for (const PathLink* link = &step.path; link; link = link->parent) {
    if (link->part && instance < link->part->owners.size()) instance = link->part->owners[instance];
  }
  return instance;
}

// Returns the box around them.
PixelRect readPixels(const v1::PickRequest& request, v1::PickReply& reply) {
  const auto& numbers = request.pixels();
  if (numbers.size() % 2 != 0)
    fail(ErrorCode::BadInput, "pixels: has {} numbers, but each pixel takes 2", numbers.size());
  if (numbers.size() / 2 > kMostPickedPixels)
    fail(ErrorCode::OverLimit, "pixels: {} are over the limit of {}", numbers.size() / 2, kMostPickedPixels);
  const Target frame = viewportOf(request.scene(), request.view()).target;
  PixelRect region;
  for (int i = 0; i < numbers.size(); i += 2) {
    v1::PickReply::Hit& hit = *reply.add_hits();
    hit.set_x(numbers[i]);
    hit.set_y(numbers[i + 1]);
    if (hit.x() >= frame.width || hit.y() >= frame.height) {
      fail(ErrorCode::BadInput, "pixels: {},{} lies outside the frame of {}x{}", hit.x(), hit.y(),
           frame.width, frame.height);
    }
    const auto x = static_cast<int32_t>(hit.x());
    const auto y = static_cast<int32_t>(hit.y());
    region = unite(region, {x, y, x + 1, y + 1});
  }
  return region;
}

}  // namespace

v1::PickReply pick(const v1::PickRequest& request, SceneAssets& assets, const Cancellation& cancellation) {
  v1::PickReply reply;
  reply.set_pixel_revision(kPixelRevision);
  const PixelRect region = readPixels(request, reply);
  Inspection inspection = inspect(request.scene(), request.view(), assets, cancellation);
  if (region.empty()) return reply;

  const std::vector<Step>& steps = inspection.plan.canvases[0].steps;
  Silhouettes silhouettes(
      inspection, region, [&](uint32_t shape) { return isPickable(runHolding(steps, shape)); }, cancellation);
  for (v1::PickReply::Hit& hit : *reply.mutable_hits()) {
    cancellation.throwIfFired();
    const std::optional<uint32_t> shape =
        silhouettes.topmostAt(static_cast<int32_t>(hit.x()), static_cast<int32_t>(hit.y()));
    if (!shape) continue;
    const Command& command = runHolding(inspection.list.commands, *shape);
    const Step& step = runHolding(steps, *shape);
    hit.set_found(true);
    hit.set_layer(command.layer);
    hit.set_item(command.item);
    hit.set_instance(instanceOf(inspection, step, *shape));
    hit.set_layer_name(request.scene().layers(static_cast<int>(command.layer)).name());
    hit.set_path(step.path.text());
  }
  return reply;
}

}  // namespace karat
