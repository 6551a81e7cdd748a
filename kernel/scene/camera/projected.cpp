#include "kernel/scene/camera/projected.h"

#include "kernel/scene/camera/billboards.h"
#include "kernel/scene/camera/ground_outlines.h"
#include "kernel/scene/camera/kinds.h"
#include "kernel/scene/camera/labels.h"
#include "kernel/scene/camera/solids.h"
#include "kernel/scene/item.h"

namespace karat {
namespace {

Shape markerInDepth(const Step& step, const Sight& sight, DepthMaker& maker) {
  if (step.kind == Step::Kind::EndOfDepth) return maker.endOfRun();
  const Stance& stance = sight.stance();
  if (stance.onTop) return maker.uprightLayer(HUGE_VAL, 0, stance.opacity);
  if (!stance.pin) return maker.groundLayer(stance.opacity);
  return maker.uprightLayer(sight(*stance.pin).nearness(), sight.lens().dropTo(stance.pin->y),
                            stance.opacity);
}

void lowerBillboards(const Step& step, Billboards& maker, const ProjectedJob& job) {
  const v1::Item& item = *step.item;
  const BillboardJob part{job.palette, maker, job.instances, job.shapes};
  if (item.has_lines() || item.has_lines3d())
    return lowerItem(item.has_lines() ? item.lines() : item.lines3d(), part);
  if (item.has_quads() || item.has_points3d())
    return lowerItem(item.has_quads() ? item.quads() : item.points3d(), part);
  lowerItem(item.has_glow_stroke() ? item.glow_stroke() : item.glow_stroke3d(), part, job.ladders,
            step.number);
}

}  // namespace

void prepareProjected(const Plan& plan, const Palette& palette, SceneAssets& assets,
                      const Cancellation& cancellation) {
  for (const PlannedSolid& planned : plan.solids)
    under([&] { return planned.path.text(); }, [&] { planned.solid->prepare(palette, cancellation); });
  placeLabels(plan.labels, assets, cancellation);
}

void lowerProjected(const Step& step, const Plan& plan, const VectorJob& job, GlowLadder* ladders) {
  const v1::Item& item = *step.item;
  if (item.has_labels()) return lowerLabels(*plan.labels[step.number], step.firstInstance, job);
  if (item.has_path()) return lowerOnGround(item.path(), *step.place, job);
  Billboards maker(step, job.sink.canvas(), job.sink);
  lowerOnGround(item.glow_stroke(), *step.place, maker, job, ladders, step.number);
}

uint64_t lowerProjected(const Step& step, const Plan& plan, const ProjectedJob& job) {
  const Place& place = *step.place;
  const PixelRect& canvas = plan.canvases[place.canvas].bounds;
  if (step.kind == Step::Kind::Batch && !isSolid(*step.item)) {
    Billboards maker(step, canvas, job.sink);
    lowerBillboards(step, maker, job);
    return maker.work();
  }
  const Sight sight(place);
  DepthMaker maker(canvas, place.clip, sight.depthView(step.intensity.has_value()), job.sink.side());
  if (step.kind == Step::Kind::Batch) {
    plan.solids[step.number].solid->lower(job.instances, sight, maker, job.shapes);
  } else {
    *job.shapes = markerInDepth(step, sight, maker);
  }
  return maker.work();
}

}  // namespace karat
