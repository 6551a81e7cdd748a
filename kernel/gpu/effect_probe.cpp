// The first probe's shapes again, lit and supersampled, and then every kind of effect step. It ends in 16
// bits, which show far smaller faults than 8.
#include "kernel/gpu/admission.h"
#include "kernel/pixel/effect_record.h"
#include "kernel/pixel/paint_record.h"

namespace karat {
namespace {

void lightProbe(DrawList& list, SideWriter& side) {
  const std::array<Light, 4> lights{{{3.1f, 700.3f, 41.7f, 2.9f},
                                     {90.2f, 0.013f, 255, 1},
                                     {11.9f, 23.3f, 7.7f, 0.4f},
                                     {999, 310.1f, 0, 4.3f}}};
  list.lights = side.write<Light>(lights);
  for (Shape& shape : list.shapes) {
    const uint kind = shape.style & kKindMask;
    if (kind == kBlendLayer) shape.style |= kBlendsAboveWhite << 8;
    if (kind <= kSolid && kind != kGlowSegment) shape.style = (shape.style & 0x3ff) | kLit;
  }
}

}  // namespace

DrawList effectProbe() {
  DrawList list = admissionProbe();
  SideWriter side(*list.side);
  lightProbe(list, side);
  const Target canvas = list.targets[list.passes.back().target];
  const auto add = [&](Pass pass, uint32_t shrinking, TargetFormat format) {
    pass.target = static_cast<uint32_t>(list.targets.size());
    list.targets.push_back({canvas.width / shrinking, canvas.height / shrinking, format});
    return list.passes.emplace_back(std::move(pass)).target;
  };
  const auto effectOf = [&](std::initializer_list<EffectStep> steps) {
    return Effect{side.write<EffectStep>(steps), static_cast<uint32_t>(steps.size())};
  };

  Pass rich = list.passes.back();
  list.passes.pop_back();
  rich.background = 0x30507090;
  rich.samples = 2;
  rich.linear = true;
  const uint32_t lit = add(rich, 2, TargetFormat::Half);
  Pass plain = list.passes.front();
  plain.shapes.begin = plain.shapes.end - 24;
  plain.samples = 4;
  const uint32_t encoded = add(plain, 4, TargetFormat::Half);

  const Effect brightPart = effectOf({{.kind = kTakeStep, .reads = kReadsInPlace},
                                      {.kind = kBrightStep, .values = {90, 45, 1 / 180.0f, 0.7f}}});
  const uint32_t bright = add({.inputs = {lit}, .effect = brightPart, .samples = 2}, 4, TargetFormat::Float);
  const std::array weights{0.17f, 0.31f, 0.29f, 0.23f};
  const Filter mirrored{
      .first = -2, .taps = weights.size(), .weights = side.write<float>(weights), .mirrors = true};
  const uint32_t glow = add({.inputs = {bright}, .filter = mirrored}, 4, TargetFormat::Float);

  std::vector<EffectStep> roaming;
  for (uint kind = kSquaresStep; kind <= kContrastStep; ++kind) {
    roaming.push_back({.kind = kind,
                       .reads = kReadsAnywhere,
                       .spacing = {4.0f / canvas.width, 4.0f / canvas.height},
                       .values = {0.41f, 0.83f, 0.21f, -0.17f, 0.79f, 0.13f}});
  }
  roaming.push_back({.kind = kExposureStep, .values = {0.125f}});
  const Effect transitions{side.write<EffectStep>(roaming), static_cast<uint32_t>(roaming.size())};
  const uint32_t mixed = add({.inputs = {bright, glow}, .effect = transitions}, 4, TargetFormat::Float);

  // The gains between the tone curves undo most of what each compresses.
  const Effect chain = effectOf({
      {.kind = kTakeStep, .reads = kReadsInPlace},
      {.kind = kGlowStep, .reads = kReadsEnlarged, .source = 1, .spacing = {0.5f, 1 / 3.0f}},
      {.kind = kSharpenStep, .reads = kReadsEnlarged, .source = 2, .spacing = {0.5f, 0.5f}, .values = {0.2f}},
      {.kind = kGlowStep, .reads = kReadsEnlarged, .source = 3, .spacing = {0.5f, 0.5f}},
      {.kind = kReinhardStep},
      {.kind = kExposureStep, .values = {2.3f}},
      {.kind = kAcesStep},
      {.kind = kSumStep, .reads = kReadsInPlace, .source = 2},
      {.kind = kAgxStep},
      {.kind = kVignetteStep, .values = {1 / 24.0f, 1 / 16.0f, 0.4f, 1.1f, 0.6f}},
      {.kind = kGrainStep, .seed = 7, .values = {0.1f}},
      {.kind = kEncodeStep, .values = {1}},
      {.kind = kDitherStep, .seed = 8, .values = {1}},
  });
  add({.inputs = {lit, glow, encoded, mixed}, .effect = chain}, 2, TargetFormat::Rgba16);
  return list;
}

}  // namespace karat
