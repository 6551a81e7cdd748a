// A picture in memory, and what it looks like in numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "canvas.h"

namespace karat::api {

// Every lane gives the same pixels.
enum class Lane { Auto, Cpu, Gpu };

// As karat.v1.ScanReport.
struct Scan {
  struct Point {
    double x = 0;
    double y = 0;
  };
  struct Box {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t width = 0;
    uint32_t height = 0;
  };

  double spoke_score = 0;
  double high_freq_ratio = 0;
  double coverage = 0;
  uint32_t lit_px = 0;
  uint32_t painted_px = 0;
  Point centroid{};
  std::optional<Box> bbox{};
  std::optional<Point> spoke_origin{};
};

// For another renderer's pixels, fill in the first three fields.
struct Frame {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> rgba{};  // straight RGBA8, rows from the top, without padding

  // Of the frame as it was drawn.
  std::string digest{};
  Lane lane = Lane::Auto;
  Scan scan{};
  std::vector<std::string> warnings{};  // what an importer left out, and characters that no font had

  Rgba pixel(uint32_t x, uint32_t y) const;
  // In the format that the extension names.
  void save(const std::filesystem::path& file) const;
};

}  // namespace karat::api
