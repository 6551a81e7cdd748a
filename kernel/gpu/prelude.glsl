// The types and built-ins that kernel/pixel/ expects, and ways to read memory by address.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#ifdef ROUND_TO_NEAREST_EVEN
#extension GL_EXT_spirv_intrinsics : require
// The RoundingModeRTE capability and execution mode, for 32-bit floats.
spirv_execution_mode(capabilities = [4467], 4462, 32);
#endif

#define F float
#define U uint
#define B bool
#define PIXEL_FN precise
F select(B condition, F yes, F no) { return condition ? yes : no; }
B both(B a, B b) { return a && b; }
bool anyLane(B a) { return a; }
F toFloat(U a) { return float(a); }
U toUint(F a) { return uint(a); }

#define DeviceAddress uvec2
#define ARRAY_AT(Name, Type, alignment) \
  layout(buffer_reference, std430, buffer_reference_align = alignment) buffer Name { Type at[]; }
ARRAY_AT(Words, uint, 4);
ARRAY_AT(Floats, float, 4);
ARRAY_AT(Pairs, uvec2, 8);
ARRAY_AT(Quads, vec4, 16);

#include "kernel/pixel/shape.h"
#include "kernel/pixel/paint_record.h"
#include "kernel/pixel/math.h"
#include "kernel/pixel/blend.h"
#include "kernel/gpu/dispatch.h"

Pixel pixelOf(vec4 quad) { return Pixel(quad.x, quad.y, quad.z, quad.w); }
vec4 quadOf(Pixel pixel) { return vec4(pixel.red, pixel.green, pixel.blue, pixel.alpha); }

#define Texels DeviceAddress
U texelWord(Texels texels, U index) { return Words(texels).at[index]; }
Pixel texelFloats(Texels texels, U index) { return pixelOf(Quads(texels).at[index]); }

ARRAY_AT(Lights, Light, 16);
Light lightAt(Lights lights, uint index) { return lights.at[index]; }

#include "kernel/pixel/light.h"
#include "kernel/pixel/wide.h"

void storePixel(DeviceAddress pixels, DeviceAddress twin, uint index, Pixel pixel, uint flags) {
  if ((flags & kWritesFloats) != 0u) {
    Quads(pixels).at[index] = quadOf(pixel);
  } else if ((flags & (kWritesHalves | kWritesShorts)) != 0u) {
    WidePixel wide = (flags & kWritesHalves) != 0u ? packHalves(pixel) : packShorts(pixel);
    Pairs(pixels).at[index] = uvec2(wide.redGreen, wide.blueAlpha);
  } else {
    uint bytes = packStraight(pixel);
    Words(pixels).at[index] = bytes;
    if ((flags & kWritesTwin) != 0u) Words(twin).at[index] = bytes;
  }
}
