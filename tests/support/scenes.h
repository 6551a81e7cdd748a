// Scenes for tests and benchmarks, and the short way to their pixels.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/draw/frame.h"
#include "tests/support/dice.h"

namespace karat::test {

v1::Scene sceneFromJson(std::string json);

// One layer of `items`, the inside of a JSON array.
v1::Scene sceneOf(uint32_t width, uint32_t height, const std::string& background, const std::string& items);

Frame drawOnCpu(const v1::Scene& scene, const v1::View& view = {});

std::array<int, 4> pixelAt(const Frame& frame, uint32_t x, uint32_t y);

// Small and odd-sized, using every distance-field feature, on an opaque, translucent or transparent
// background.
v1::Scene randomScene(uint64_t seed);

// The same with paths, paints, images, text and nested groups.
v1::Scene randomOverlayScene(uint64_t seed);

// One shape of the given size, placed so that an edge or a corner of it crosses a small frame.
v1::Scene largeShapeScene(Dice& dice, double size, double aa);

// thumb, graph, glow, scatter and blobs, as docs/performance.md describes them.
std::vector<std::string> workloadNames();
v1::Scene workload(const std::string& name, uint64_t seed);

}  // namespace karat::test
