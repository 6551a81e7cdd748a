#include "server/engine/frame_sequence.h"

#include <map>
#include <mutex>

#include "kernel/base/parallel.h"
#include "kernel/scene/fields.h"
#include "server/engine/trace.h"

namespace karat {
namespace {

// A frame of an animated file is stored as its change from the one before, so each run draws that one again.
constexpr uint32_t kLongestRun = 8;

std::optional<AnimationStyle> animationOf(const v1::FramesRequest& request) {
  if (request.format() == v1::FramesRequest::PICTURES) return std::nullopt;
  const bool gif = request.format() == v1::FramesRequest::GIF;
  return AnimationStyle{gif ? AnimationStyle::Format::Gif : AnimationStyle::Format::Webp, request.count(),
                        fpsOf(request), request.plays()};
}

bool isAlwaysOpaque(const v1::Scene& scene) {
  if (scene.background().empty()) return false;
  const Palette palette(scene);
  const auto opaque = [&](const std::string& colour) {
    return (palette.colour("background", colour) & 0xff) == 0xff;
  };
  const auto moving = scene.animated_palette().find(scene.background());
  if (moving == scene.animated_palette().end()) return opaque(scene.background());
  return std::ranges::all_of(moving->second.color(), opaque, &v1::Keyframe::color);
}

// Hands runs out to threads, and their frames on in order. No thread ever waits in it: one that is waiting
// for a nested loop may be given another's task, and would then wait for itself.
class RunQueue {
 public:
  RunQueue(FrameSequence& sequence, const FrameHandler& handle) : sequence_(sequence), handle_(handle) {}

  bool done() const { return handled_ == sequence_.runCount(); }

  // Returns when it is too far ahead.
  void work() {
    std::unique_lock lock(mutex_);
    while (!failed_ && started_ < std::min(handled_ + sequence_.window(), sequence_.runCount())) {
      const size_t run = started_++;
      lock.unlock();
      Outcome outcome;
      try {
        outcome.frames = sequence_.draw(run, {});
      } catch (...) {
        outcome.failure = std::current_exception();
      }
      lock.lock();
      failed_ = failed_ || outcome.failure;
      drawn_.emplace(run, std::move(outcome));
      handleDrawn(lock);
    }
  }

 private:
  struct Outcome {
    std::vector<SequenceFrame> frames;
    std::exception_ptr failure;
  };

  // While one thread handles a run, the next in order is not there for another to find.
  void handleDrawn(std::unique_lock<std::mutex>& lock) {
    while (auto next = drawn_.extract(handled_)) {
      lock.unlock();
      if (next.mapped().failure) std::rethrow_exception(next.mapped().failure);
      for (SequenceFrame& frame : next.mapped().frames) {
        sequence_.place(frame);
        handle_(std::move(frame));
      }
      lock.lock();
      ++handled_;
    }
  }

  FrameSequence& sequence_;
  const FrameHandler& handle_;
  std::mutex mutex_;
  std::map<size_t, Outcome> drawn_;
  size_t started_ = 0;
  size_t handled_ = 0;
  bool failed_ = false;
};

}  // namespace

double fpsOf(const v1::FramesRequest& request) { return request.has_fps() ? request.fps() : kDefaultFps; }

double timeOfFrame(const v1::FramesRequest& request, uint32_t number) {
  return request.request().view().time() + number / fpsOf(request);
}

void checkFrameRange(const v1::FramesRequest& request) {
  if (request.count() == 0) fail(ErrorCode::BadInput, "count: is required, and must be at least 1");
  if (request.count() > kMostFrames)
    fail(ErrorCode::OverLimit, "count: {} is over the limit of {} frames", request.count(), kMostFrames);
  if (request.first() > UINT32_MAX - request.count())
    fail(ErrorCode::OverLimit, "first: the last frame's number would be over {}", UINT32_MAX - 1);
  if (checkedCoordinate("fps", fpsOf(request)) <= 0) fail(ErrorCode::BadInput, "fps: must be more than 0");
  if (const std::optional<AnimationStyle> animation = animationOf(request))
    return checkAnimationStyle(*animation);
  if (request.plays() != 0) fail(ErrorCode::BadInput, "plays: is only for an animated GIF or WebP");
}

FrameSequence::FrameSequence(Engine& engine, v1::FramesRequest& request, int threads)
    : engine_(engine), request_(request), animation_(animationOf(request)), window_(size_t{2} * threads) {
  checkFrameRange(request);
  v1::RenderRequest& each = *request.mutable_request();
  if (const std::optional<Owned<v1::Scene>> imported = importFileOf(each)) {
    *each.mutable_scene() = std::move(**imported);
    each.clear_file();
  }
  if (!each.has_scene()) fail(ErrorCode::BadInput, "scene: the request has none");
  v1::Scene* scene = each.unsafe_arena_release_scene();
  const std::shared_ptr<void> giveBack(nullptr, [&](void*) { each.unsafe_arena_set_allocated_scene(scene); });
  settings_ = each;
  if (!animation_) return;
  animation_->opaque = isAlwaysOpaque(*scene);
  settings_.set_picture(v1::RenderRequest::RGBA);
  if (settings_.view().format() != v1::RGBA8)
    fail(ErrorCode::BadInput, "view.format: a GIF or a WebP holds only RGBA8");
  settings_.clear_known_digest();
  runLength_ = std::clamp<uint32_t>(request.count() / threads, 1, kLongestRun);
}

Rendered FrameSequence::drawFrame(uint32_t number, bool wanted, const Cancellation& cancellation) const {
  // In an arena, a request can borrow the scene.
  google::protobuf::Arena arena;
  auto& request = *google::protobuf::Arena::CreateMessage<v1::RenderRequest>(&arena);
  request = settings_;
  request.unsafe_arena_set_allocated_scene(const_cast<v1::Scene*>(&request_.request().scene()));
  request.mutable_view()->set_time(timeOfFrame(request_, number));
  if (!wanted) request.set_skip_scan(true);
  try {
    return engine_.render(request, cancellation);
  } catch (const Error& error) {
    const bool ofScene = error.code() == ErrorCode::BadInput || error.code() == ErrorCode::OverLimit;
    if (!ofScene || number == request_.first()) throw;
    throw error.within(fmt::format("frame {}, at {:g} s", number, request.view().time()));
  }
}

std::vector<SequenceFrame> FrameSequence::draw(size_t run, const Cancellation& cancellation) const {
  const auto begin = static_cast<uint32_t>(run * runLength_);
  Frame previous;
  if (animation_ && begin > 0) previous = drawFrame(request_.first() + begin - 1, false, cancellation).frame;
  std::vector<SequenceFrame> frames;
  for (uint32_t index = begin; index < std::min(begin + runLength_, request_.count()); ++index) {
    const uint32_t number = request_.first() + index;
    SequenceFrame& frame = frames.emplace_back(SequenceFrame{number, drawFrame(number, true, cancellation)});
    if (!animation_) continue;
    const StageTimer timer(Stage::Encode);
    const FrameView before = previous.view();
    frame.pieces.push_back({0, encodeAnimationFrame(*animation_, index, frame.rendered.frame.view(),
                                                    index > 0 ? &before : nullptr)});
    previous = std::exchange(frame.rendered.frame, {});
  }
  return frames;
}

void FrameSequence::place(SequenceFrame& frame) {
  if (!animation_) return;
  frame.pieces[0].offset = fileBytes_;
  fileBytes_ += frame.pieces[0].bytes.size();
  // Asking at every frame refuses a file as soon as it is too large.
  std::optional<FilePiece> closing = closingPiece(*animation_, fileBytes_);
  if (closing && frame.number - request_.first() + 1 == request_.count())
    frame.pieces.push_back(std::move(*closing));
}

void FrameSequence::drawAll(const FrameHandler& handle) {
  RunQueue queue(*this, handle);
  while (!queue.done())
    parallelFor(threadCount(), 1, [&](size_t /*begin*/, size_t /*end*/) { queue.work(); });
}

}  // namespace karat
