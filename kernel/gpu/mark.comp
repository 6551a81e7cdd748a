// Shapes -> for each cell, a bit for each shape that may touch it. One invocation is one shape, and a workgroup
// is a chunk of them over a slab of whole rows of cells.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel/gpu/prelude.glsl"
#include "kernel/pixel/depth.h"
#include "kernel/gpu/culling.glsl"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { BinDispatch dispatch; };

shared uint marked[kCellsPerSlab * kWordsPerChunk];

void mark(Shape shape, uint firstRow, uint rows) {
  uvec2 corner = uvec2(dispatch.left, dispatch.top + (firstRow << kCellShift));
  uvec2 low = lowCornerOf(shape);
  uvec2 high = highCornerOf(shape);
  if (any(greaterThanEqual(low, high))) return;
  uvec2 first = minusOrZero(low, corner) >> kCellShift;
  uvec2 end = min((minusOrZero(high, corner) + (1u << kCellShift) - 1u) >> kCellShift, uvec2(dispatch.columns, rows));
  uint slot = gl_LocalInvocationIndex;
  for (uint row = first.y; row < end.y; ++row) {
    for (uint column = first.x; column < end.x; ++column) {
      if (mayTouch(shape, corner + (uvec2(column, row) << kCellShift), uvec2(1u << kCellShift))) {
        atomicOr(marked[(row * dispatch.columns + column) * kWordsPerChunk + (slot >> 5)], 1u << (slot & 31u));
      }
    }
  }
}

void main() {
  uint chunk = gl_WorkGroupID.x;
  uint firstRow = gl_WorkGroupID.y * dispatch.rowsPerSlab;
  uint rows = min(dispatch.rowsPerSlab, dispatch.rows - firstRow);
  uint words = rows * dispatch.columns * kWordsPerChunk;
  uint index = gl_GlobalInvocationID.x;
  if (index + firstRow == 0u) Words(dispatch.spans).at[2u * dispatch.columns * dispatch.rows] = 0u;

  for (uint word = gl_LocalInvocationIndex; word < words; word += kGroupSize) marked[word] = 0u;
  barrier();
  if (index < dispatch.shapeCount) mark(Shapes(dispatch.shapes).at[index], firstRow, rows);
  barrier();
  for (uint word = gl_LocalInvocationIndex; word < words; word += kGroupSize) {
    uint cell = firstRow * dispatch.columns + (word >> 3);
    Words(dispatch.marks).at[(cell * dispatch.chunks + chunk) * kWordsPerChunk + (word & 7u)] = marked[word];
  }
}
