// A float target -> another, through a Filter. One invocation is one pixel.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel/gpu/prelude.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;
layout(push_constant) uniform Constants { FilterDispatch dispatch; };

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  if (at.x >= dispatch.width || at.y >= dispatch.rows) return;
  bool vertical = dispatch.vertical != 0u;
  // Before the source's start this wraps round, and so fails the same test as after its end.
  uint first = uint(dispatch.first) + (vertical ? at.y : at.x) * dispatch.step;
  // A mirrored source repeats every two lengths, and runs backward in the second.
  uint period = dispatch.mirrors != 0u ? 2u * dispatch.sourceLength : 0u;
  uint phase = first;
  while (period != 0u && phase >= period) phase -= period;

  vec4 sum = vec4(0.0f);
  for (uint tap = 0u; tap < dispatch.taps; ++tap) {
    uint index = period != 0u ? min(phase, period - 1u - phase) : phase;
    phase = phase + 1u == period ? 0u : phase + 1u;
    if (index >= dispatch.sourceLength) continue;
    vec4 value = Quads(dispatch.source).at[vertical ? index * dispatch.sourceWidth + at.x : at.y * dispatch.sourceWidth + index];
    float weight = Floats(dispatch.weights).at[tap];
    sum = vec4(withTap(sum.x, value.x, weight), withTap(sum.y, value.y, weight), withTap(sum.z, value.z, weight),
               withTap(sum.w, value.w, weight));
  }
  Quads(dispatch.pixels).at[at.y * dispatch.width + at.x] = sum;
}
