// Earlier targets -> another, through the steps of an Effect. One invocation is one pixel of the target.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel/gpu/prelude.glsl"
#include "kernel/pixel/transfer.h"
#include "kernel/pixel/layer.h"
#include "kernel/pixel/effect_record.h"
#include "kernel/pixel/tone.h"
#include "kernel/pixel/post.h"
#include "kernel/pixel/effect.h"
#include "kernel/pixel/gradient.h"
#include "kernel/pixel/texture.h"
#include "kernel/pixel/transition.h"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;
layout(push_constant) uniform Constants { EffectDispatch dispatch; };
ARRAY_AT(Steps, EffectStep, 16);
ARRAY_AT(Inputs, EffectInput, 8);

Pixel fetch(EffectInput from, uint x, uint y) {
  uint index = min(y, from.height - 1u) * from.width + min(x, from.width - 1u);
  if (from.holdsHalves == 0u) return texelFloats(from.texels, index);
  uvec2 words = Pairs(from.texels).at[index];
  return unpackHalves(WidePixel(words.x, words.y));
}

PIXEL_FN Pixel fetchEnlarged(EffectInput from, EffectStep step, F x, F y) {
  precise F across = enlargedPosition(x, step.spacing[0], from.width);
  precise F down = enlargedPosition(y, step.spacing[1], from.height);
  uint left = toUint(across);
  uint top = toUint(down);
  Pixel west = interpolated(fetch(from, left, top), fetch(from, left, top + 1u), down - floor(down));
  Pixel east = interpolated(fetch(from, left + 1u, top), fetch(from, left + 1u, top + 1u), down - floor(down));
  return interpolated(west, east, across - toFloat(left));
}

Source sourceOf(uint source) {
  EffectInput from = Inputs(dispatch.inputs).at[min(source, dispatch.inputCount - 1u)];
  return Source(from.texels, from.width, from.height);
}

Pixel runSteps(uvec2 at) {
  precise F x = toFloat(at.x) + 0.5f;
  precise F y = toFloat(at.y) + 0.5f;
  Pixel pixel = Pixel(0.0f, 0.0f, 0.0f, 0.0f);
  for (uint index = 0u; index < dispatch.stepCount; ++index) {
    EffectStep step = Steps(dispatch.steps).at[index];
    if (step.reads == kReadsAnywhere) {
      pixel = applyRoamingStep(step, pixel, sourceOf(step.source), sourceOf(step.source + 1u), x, y);
      continue;
    }
    Pixel fetched = pixel;
    if (step.reads == kReadsInPlace) fetched = fetch(Inputs(dispatch.inputs).at[step.source], at.x, at.y);
    if (step.reads == kReadsEnlarged) fetched = fetchEnlarged(Inputs(dispatch.inputs).at[step.source], step, x, y);
    pixel = applyStep(step, pixel, fetched, x, y);
  }
  return pixel;
}

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  if (at.x >= dispatch.width || at.y >= dispatch.rows) return;
  // Each sample moves the earlier ones along, which keeps them all in registers.
  Pixel latest = Pixel(0.0f, 0.0f, 0.0f, 0.0f);
  Pixel first = latest;
  Pixel second = latest;
  Pixel third = latest;
  for (uint index = 0u; index < dispatch.samples * dispatch.samples; ++index) {
    first = second;
    second = third;
    third = latest;
    latest = runSteps(at * dispatch.samples + uvec2(index & 1u, index >> 1));
  }
  if (dispatch.samples > 1u) latest = meanOfFour(first, second, third, latest);
  storePixel(dispatch.pixels, dispatch.twin, at.y * dispatch.width + at.x, latest, dispatch.flags);
}
