// What the Engine's replies hold, and how its work is stopped.
#include "server/engine/engine.h"

#include <thread>

#include "kernel/draw/digest.h"
#include "tests/support/errors.h"
#include "tests/support/requests.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using test::FailsWith;

TEST(Engine, EveryFormOfPictureHasTheSamePixels) {
  Engine engine;
  v1::RenderRequest request = test::discsRequest(33, 17);
  const Rendered png = engine.render(request);
  request.set_picture(v1::RenderRequest::RGBA);
  const Rendered raw = engine.render(request);
  request.set_picture(v1::RenderRequest::NONE);
  const Rendered none = engine.render(request);

  EXPECT_EQ(digest(raw.frame.view()), none.reply.digest());
  EXPECT_EQ(test::bytesOf(decodeRgba8(ImageSource::bytes(png.reply.png(), "png"))), test::bytesOf(raw.frame));
  EXPECT_TRUE(png.frame.pixels.empty() && none.frame.pixels.empty());
  EXPECT_FALSE(raw.reply.has_png() || none.reply.has_png());
  EXPECT_GT(none.reply.scan().lit_px(), 0);
  EXPECT_EQ(none.reply.pixel_revision(), kPixelRevision);
}

TEST(Engine, OnlyTheRightKnownDigestLeavesThePictureOut) {
  Engine engine;
  v1::RenderRequest request = test::discsRequest(20, 20);
  request.set_known_digest(std::string(32, '0'));
  const Rendered changed = engine.render(request);
  EXPECT_TRUE(changed.reply.has_png());
  request.set_known_digest(changed.reply.digest());
  EXPECT_FALSE(engine.render(request).reply.has_png());
}

TEST(Engine, ScansAgainstTheScenesBackgroundNotTheBorder) {
  v1::RenderRequest request = test::discsRequest(2, 2, 1);
  EXPECT_EQ(Engine().render(request).reply.scan().lit_px(), 4);
  request.set_skip_scan(true);
  EXPECT_FALSE(Engine().render(request).reply.has_scan());
}

TEST(Engine, RefusesBadRequestsBeforeDrawing) {
  v1::RenderRequest request = test::slowRequest();
  request.mutable_scan()->set_background("no colour");
  EXPECT_THAT([&] { Engine().render(request); }, FailsWith(ErrorCode::BadInput, "scan.background"));
  EXPECT_THAT([&] { Engine().render({}); }, FailsWith(ErrorCode::BadInput, "scene"));
}

TEST(Engine, ADeadlineStopsAFrameUnderWay) {
  const Cancellation soon{.deadline = Cancellation::Clock::now() + 100ms};
  EXPECT_THAT([&] { Engine({.lane = v1::CPU}).render(test::slowRequest(), soon); },
              FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
}

TEST(Engine, CancellingStopsAFrameUnderWay) {
  const std::stop_source stop;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(100ms);
    stop.request_stop();
  });
  EXPECT_THAT([&] { Engine({.lane = v1::CPU}).render(test::slowRequest(), {stop.get_token()}); },
              FailsWith(ErrorCode::Cancelled, "cancelled"));
}

TEST(Engine, BenchTimesTheRunsAskedFor) {
  Engine engine({.lane = v1::CPU});
  const v1::RenderRequest render = test::discsRequest(40, 30);
  v1::BenchRequest request;
  *request.mutable_scene() = render.scene();
  request.set_runs(4);
  const v1::BenchReply reply = engine.bench(request);
  EXPECT_EQ(reply.runs(), 4);
  EXPECT_GT(reply.render_ms().min(), 0);
  EXPECT_GE(reply.render_ms().median(), reply.render_ms().min());
  EXPECT_EQ(reply.digest(), engine.render(render).reply.digest());

  request.set_runs(100'001);
  EXPECT_THAT([&] { engine.bench(request); }, FailsWith(ErrorCode::OverLimit, "runs"));
}

}  // namespace
}  // namespace karat
