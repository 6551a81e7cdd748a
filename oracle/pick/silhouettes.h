// Finds the shape that fills most of a pixel, by drawing that pixel with every shape opaque and in a colour
// that marks it. The CPU lane does the drawing, so coverage, clips, masks and depth need no second version.
#pragma once

#include <functional>
#include <optional>

#include "kernel/draw/binning.h"
#include "kernel/scene/inspect.h"

namespace karat {

class Silhouettes {
 public:
  // `region` holds all the pixels that will be asked about. Shapes are known by their place in the
  // inspection's list, which this uses up. One that is not `pickable` is left out.
  Silhouettes(Inspection& inspection, const PixelRect& region,
              const std::function<bool(uint32_t shape)>& pickable, const Cancellation& cancellation);

  std::optional<uint32_t> topmostAt(int32_t x, int32_t y);

 private:
  enum class Role : uint8_t { Structure, Candidate, LeftOut };

  // Of the pixel that the list now holds.
  struct Shares {
    float first;
    float second;
  };

  void assignRoles(const std::function<bool(uint32_t)>& pickable);
  void makeOpaque(Shape& shape);
  void gather(const PixelRect& pixel);
  void paint(uint32_t shape, uint32_t rgb);
  Shares sharesOf(IndexRange first, IndexRange second);

  DrawList& list_;
  SideWriter side_;
  const Cancellation& cancellation_;
  Grid grid_;

  // The whole frame's, in drawing order.
  std::vector<Pass> offscreenPasses_;
  Pass framePass_;
  Buffer<Shape> shapes_;
  Buffer<GlowLadder> ladders_;
  std::vector<uint32_t> origins_;
  std::vector<Role> roles_;  // by origin
  Bins bins_;

  struct Candidate {
    uint32_t shape;  // in the list
    uint32_t origin;
  };
  std::vector<Candidate> candidates_;
};

}  // namespace karat
