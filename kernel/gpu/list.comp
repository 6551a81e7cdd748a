// A cell's marks -> its list, in drawing order. A workgroup is one cell, and each invocation takes an equal run
// of its marks. Lists lie in the entries in whatever order their cells finish counting.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel/gpu/prelude.glsl"
#include "kernel/pixel/depth.h"
#include "kernel/gpu/culling.glsl"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { BinDispatch dispatch; };
ARRAY_AT(Marks, uvec4, 16);
// One invocation reads what another has written.
layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer Entries { uint at[]; };

shared uint sums[kGroupSize];
shared uint listStart;
shared uint listEnd;

// All of the group must call it. The sum over this invocation and those before it.
uint runningSum(uint count) {
  uint slot = gl_LocalInvocationIndex;
  for (uint distance = 1u; distance < kGroupSize; distance += distance) {
    sums[slot] = count;
    barrier();
    if (slot >= distance) count += sums[slot - distance];
    barrier();
  }
  return count;
}

void main() {
  uint cell = gl_WorkGroupID.y * dispatch.columns + gl_WorkGroupID.x;
  uint cells = dispatch.columns * dispatch.rows;
  uint quads = 2u * dispatch.chunks;
  uint share = (quads + kGroupSize - 1u) >> 8;
  uint begin = gl_LocalInvocationIndex * share;
  uint end = min(begin + share, quads);
  Marks marks = Marks(dispatch.marks);

  uint count = 0u;
  for (uint quad = begin; quad < end; ++quad) {
    ivec4 counts = bitCount(marks.at[cell * quads + quad]);
    count += uint(counts.x + counts.y + counts.z + counts.w);
  }
  uint sum = runningSum(count);
  if (gl_LocalInvocationIndex == kGroupSize - 1u) {
    Words spans = Words(dispatch.spans);
    spans.at[cell] = listStart = atomicAdd(spans.at[2u * cells], sum);
    spans.at[cells + cell] = listEnd = listStart + sum;
  }
  barrier();

  uint next = listStart + sum - count;
  for (uint quad = begin; quad < end; ++quad) {
    uvec4 words = marks.at[cell * quads + quad];
    for (uint word = 0u; word < 4u; ++word, words = words.yzwx) {
      for (uint bits = words.x; bits != 0u; bits &= bits - 1u) {
        Entries(dispatch.entries).at[next++] = quad * 128u + word * 32u + uint(findLSB(bits));
      }
    }
  }

  // Apart from that loop, so that the shapes are fetched side by side.
  memoryBarrierBuffer();
  barrier();
  uvec2 corner = uvec2(dispatch.left, dispatch.top) + (gl_WorkGroupID.xy << kCellShift);
  for (uint at = listStart + gl_LocalInvocationIndex; at < listEnd; at += kGroupSize) {
    uint index = Entries(dispatch.entries).at[at];
    Entries(dispatch.entries).at[at] = entryOf(index, Shapes(dispatch.shapes).at[index], corner);
  }
}
