// One scene at a range of times. The range is cut into short runs that depend on nothing but the request, so
// they can be drawn side by side, and each can take its own turn in a server.
#pragma once

#include <functional>
#include <vector>

#include "kernel/animation/animation.h"
#include "server/engine/engine.h"

namespace karat {

inline constexpr uint32_t kMostFrames = 1'000'000;
inline constexpr double kDefaultFps = 25;

struct SequenceFrame {
  uint32_t number = 0;
  Rendered rendered;
  // Of an animated file, in place of a picture.
  std::vector<FilePiece> pieces;
};

using FrameHandler = std::function<void(SequenceFrame frame)>;

// Refuses a bad range, rate or number of plays.
void checkFrameRange(const v1::FramesRequest& request);
double fpsOf(const v1::FramesRequest& request);
double timeOfFrame(const v1::FramesRequest& request, uint32_t number);

class FrameSequence {
 public:
  // Borrows the request, and reads its file if it has one. The runs suit that many threads.
  FrameSequence(Engine& engine, v1::FramesRequest& request, int threads);

  size_t runCount() const { return (request_.count() + runLength_ - 1) / runLength_; }
  // No more than this many runs should be drawn ahead of their reader.
  size_t window() const { return window_; }

  // Any number of threads may call at once.
  std::vector<SequenceFrame> draw(size_t run, const Cancellation& cancellation) const;
  // For each frame in order: gives its pieces their places in the file.
  void place(SequenceFrame& frame);

  // All of that, on the threads of the current Workers. `handle` is called for each frame in order, never
  // twice at once. After a failure, the frames before it have been handled.
  void drawAll(const FrameHandler& handle);

 private:
  Rendered drawFrame(uint32_t number, bool wanted, const Cancellation& cancellation) const;

  Engine& engine_;
  v1::FramesRequest& request_;
  v1::RenderRequest settings_;  // all but the scene
  std::optional<AnimationStyle> animation_;
  uint32_t runLength_ = 1;
  size_t window_;
  uint64_t fileBytes_ = 0;
};

}  // namespace karat
