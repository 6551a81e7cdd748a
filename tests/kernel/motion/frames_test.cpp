// Ranges of frames: from the command line, in process and through a server, and over the RPC itself.
#include <grpcpp/create_channel.h>

#include <thread>

#include "karat/v1/service.grpc.pb.h"
#include "kernel/base/parallel.h"
#include "kernel/image/image.h"
#include "server/engine/admission.h"
#include "server/engine/frame_sequence.h"
#include "server/grpc/server.h"
#include "tests/clients/cli/program_test.h"
#include "tests/kernel/motion/moments.h"
#include "tests/kernel/motion/playback.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using namespace std::chrono_literals;

// From 2 s on it is scaled past the limit.
constexpr const char* kMovingScene =
    R"({"width": 64, "height": 32, "background": "#0c0e16", "layers": [{"items": [
    {"quads": {"centers": [10, 16], "radius": [6], "color": ["red"]}, "animation": {
     "translate": [{"value": [0, 0]}, {"time": 2, "value": [45, 0]}],
     "scale": [{"value": [1]}, {"time": 2, "value": [1e40], "easing": "STEP"}]}}]}]})";

std::string movingDigest(double time) { return digest(drawAt(sceneFromJson(kMovingScene), time).view()); }

class FrameRanges : public EitherWayTest {
 protected:
  FrameRanges() { write("moving.json", kMovingScene); }
};

TEST_P(FrameRanges, GoToNumberedFilesThatMatchSingleRenders) {
  const auto report = jsonOf<v1::FramesReport>(
      {"render", "moving.json", "-o", "f%03d.png", "--frames", "3-7", "--fps", "8", "--time", "0.25"});
  ASSERT_EQ(report.digests_size(), 5);
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(report.digests(i), movingDigest(0.25 + (3 + i) / 8.0));
    const std::string png = readFile(folder_ / fmt::format("f00{}.png", 3 + i));
    EXPECT_EQ(digest(decodeRgba8(ImageSource::bytes(png, "frame")).view()), report.digests(i));
  }
  const ProgramResult result = karat({"render", "moving.json", "-o", "plain.png", "--frames", "2"});
  EXPECT_EQ(result.err, "frame 1 of 2 (50%)\nframe 2 of 2 (100%)\n");
  EXPECT_TRUE(std::filesystem::exists(folder_ / "plain-0001.png"));
}

TEST_P(FrameRanges, GoToAnimatedFilesThatAreTheSameOnAnyThreads) {
  for (const char* name : {"out.gif", "out.WEBP"}) {
    jsonOf<v1::FramesReport>({"render", "moving.json", "-o", name, "--frames", "21", "--threads", "1"});
    const std::string file = readFile(folder_ / name);
    const Playback playback = play(file);
    ASSERT_EQ(playback.frames.size(), 21U);
    for (int i = 0; i < 21; ++i)
      EXPECT_EQ(digest(playback.frames[i].view()), movingDigest(i / 25.0)) << name << i;
    jsonOf<v1::FramesReport>({"render", "moving.json", "-o", name, "--frames", "21", "--threads", "5"});
    EXPECT_EQ(readFile(folder_ / name), file);
  }
}

TEST_P(FrameRanges, AreRefusedWithTheCauseAndLeaveNoPartOfAFile) {
  expectRefusal({"render", "moving.json", "-o", "a.gif", "--frames", "5-2"}, "--frames");
  expectRefusal({"render", "moving.json", "-o", "a.gif", "--frames", "2000000"},
                "--frames: 2000000 is over the limit");
  expectRefusal({"render", "moving.json", "-o", "a.gif", "--frames", "2", "--fps", "60"},
                "--fps: 60 is not between");
  expectRefusal({"render", "moving.json", "-o", "a.png", "--fps", "10"}, "--fps: needs --frames");
  expectRefusal({"render", "moving.json", "-o", "a.gif", "--frames", "99", "--json"},
                "moving.json: frame 50, at 2 s: layers[0].items[0].animation.transform");
}

TEST_P(FrameRanges, TakeTheEffectsPolicyFromTheCommandLine) {
  write(
      "halo.json",
      R"({"width": 20, "height": 20, "layers": [{"items": [{"halo": {"centers": [9, 9], "radius": [3], "color": ["red"]}}]}]})");
  EXPECT_GT(jsonOf<v1::RenderReply>({"render", "halo.json", "-o", "a.gif"}).scan().lit_px(), 0U);
  EXPECT_EQ(play(readFile(folder_ / "a.gif")).frames.size(), 1U);
  EXPECT_EQ(
      jsonOf<v1::RenderReply>({"render", "halo.json", "-o", "a.png", "--effects", "none"}).scan().lit_px(),
      0U);
}

INSTANTIATE_TEST_SUITE_P(EitherWay, FrameRanges, testing::Values("local", "remote"),
                         [](const auto& test) { return test.param; });

v1::FramesRequest framesOfMovingScene(uint32_t count, double scale) {
  v1::FramesRequest request;
  *request.mutable_request()->mutable_scene() = sceneFromJson(kMovingScene);
  request.mutable_request()->mutable_view()->set_scale(scale);
  request.mutable_request()->set_picture(v1::RenderRequest::RGBA);
  request.set_count(count);
  request.set_fps(count);
  return request;
}

TEST(FrameSequence, HandsFramesOnInOrderAndStopsAtAFailure) {
  Engine engine({.lane = v1::CPU});
  v1::FramesRequest request = framesOfMovingScene(300, 1);
  request.set_fps(100);
  uint32_t next = 0;
  const auto drawAll = [&] {
    FrameSequence(engine, request, 7).drawAll([&](const SequenceFrame& frame) {
      EXPECT_EQ(frame.number, next++);
    });
  };
  EXPECT_THAT([&] { Workers(7).run(drawAll); }, FailsWith(ErrorCode::OverLimit, "frame 200, at 2 s"));
  EXPECT_EQ(next, 200U);
}

class FramesRpc : public testing::Test {
 protected:
  void start(const ServerLimits& limits, const v1::FramesRequest& request) {
    engine_ = std::make_unique<Engine>(EngineOptions{.lane = v1::CPU, .limits = limits});
    server_ = std::make_unique<Server>(*engine_, ServerOptions{.listen = "127.0.0.1:0"});
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = v1::Karat::NewStub(
        grpc::CreateCustomChannel(server_->address(), grpc::InsecureChannelCredentials(), arguments));
    call_.set_deadline(std::chrono::system_clock::now() + 60s);
    stream_ = stub_->RenderFrames(&call_, request);
  }

  template <typename Condition>
  bool eventually(Condition holds) {
    for (int i = 0; i < 2000 && !holds(engine_->admission().load()); ++i) std::this_thread::sleep_for(10ms);
    return holds(engine_->admission().load());
  }

  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Server> server_;
  std::unique_ptr<v1::Karat::Stub> stub_;
  grpc::ClientContext call_;
  std::unique_ptr<grpc::ClientReader<v1::BatchReply>> stream_;
  v1::BatchReply reply_;
};

TEST_F(FramesRpc, WaitsForASlowReaderAndLetsGoWhenItLeaves) {
  // 200 GB in all.
  start({.threads = 2}, framesOfMovingScene(100'000, 16));
  ASSERT_TRUE(stream_->Read(&reply_));
  int idleLooks = 0;
  EXPECT_TRUE(eventually([&](const Load& load) {
    idleLooks = load.running + load.waiting == 0 ? idleLooks + 1 : 0;
    return idleLooks >= 10;
  }));
  EXPECT_THAT(engine_->admission().load().heldBytes,
              testing::AllOf(testing::Gt(2U << 20), testing::Lt(16U << 20)));
  call_.TryCancel();
  EXPECT_EQ(stream_->Finish().error_code(), grpc::CANCELLED);
  EXPECT_TRUE(eventually([](const Load& load) { return load.heldBytes == 0; }));
}

TEST_F(FramesRpc, SlowsDownRatherThanFailsOnAFullQueue) {
  start({.threads = 1, .queue = 1}, framesOfMovingScene(12, 4));
  uint64_t next = 0;
  while (stream_->Read(&reply_)) EXPECT_EQ(reply_.id(), next++);
  EXPECT_TRUE(stream_->Finish().ok());
  EXPECT_EQ(next, 12U);
}

TEST_F(FramesRpc, RefusesABadRequestWithItsField) {
  start({}, framesOfMovingScene(0, 1));
  EXPECT_FALSE(stream_->Read(&reply_));
  const grpc::Status status = stream_->Finish();
  EXPECT_EQ(status.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_THAT(status.error_message(), testing::StartsWith("count:"));
}

}  // namespace
}  // namespace karat::test
