// The gRPC face of a server that has too much to do, or clients that do not keep up.
#include <gmock/gmock.h>

#include <future>
#include <list>

#include "karat/v1/service.grpc.pb.h"
#include "server/engine/admission.h"
#include "server/grpc/server.h"
#include "tests/support/calls.h"
#include "tests/support/requests.h"
#include "tests/support/waiting.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using test::eventually;

class BusyServer {
 public:
  explicit BusyServer(ServerLimits limits) : engine_({.lane = v1::CPU, .limits = limits}) {}

  Load load() { return engine_.admission().load(); }
  v1::Karat::Stub& stub() { return *stub_; }

  grpc::Status render(const v1::RenderRequest& request, grpc::ClientContext&& call = {}) {
    v1::RenderReply reply;
    return stub_->Render(&call, request, &reply);
  }

  // They last until the server stops.
  void occupy(size_t requests) {
    for (size_t i = 0; i < requests; ++i)
      occupants_.push_back(std::async(std::launch::async, [this] { return render(test::slowRequest()); }));
    ASSERT_TRUE(eventually([&] { return load().running == 1 && load().waiting == requests - 1; }));
  }

  bool becomesIdle() {
    return eventually([&] { return load().running + load().waiting + load().heldBytes == 0; });
  }

 private:
  Engine engine_;
  std::unique_ptr<v1::Karat::Stub> stub_;
  std::list<std::future<grpc::Status>> occupants_;
  Server server_{engine_, {.listen = "127.0.0.1:0", .grace = 0ms}};
  const bool connected_ = (stub_ = v1::Karat::NewStub(test::connectSlowReader(server_.address()))) != nullptr;
};

v1::FramesRequest endlessRawFrames() {
  v1::FramesRequest frames;
  *frames.mutable_request() = test::discsRequest(512, 512);
  frames.mutable_request()->set_picture(v1::RenderRequest::RGBA);
  frames.set_count(1'000'000);
  return frames;
}

TEST(Busy, AThumbnailIsAnsweredWhileHugeFramesRunAndWait) {
  BusyServer server({.threads = 1});
  server.occupy(3);
  EXPECT_TRUE(server.render(test::discsRequest(256, 256)).ok());
  EXPECT_TRUE(eventually([&] { return server.load().running == 1 && server.load().waiting == 2; }));
}

TEST(Busy, EveryKindOfCallIsRefusedWithAHint) {
  BusyServer server({.threads = 1, .queue = 2});
  server.occupy(2);
  const v1::RenderRequest thumbnail = test::discsRequest(8, 8);
  grpc::ClientContext unary;
  v1::RenderReply reply;
  EXPECT_EQ(server.stub().Render(&unary, thumbnail, &reply).error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_GT(test::retryHintOf(unary), 0ms);

  grpc::ClientContext frames;
  EXPECT_EQ(server.stub().RenderFrames(&frames, endlessRawFrames())->Finish().error_code(),
            grpc::RESOURCE_EXHAUSTED);
  EXPECT_GT(test::retryHintOf(frames), 0ms);

  for (const grpc_compression_algorithm compression : {GRPC_COMPRESS_NONE, GRPC_COMPRESS_GZIP}) {
    grpc::ClientContext batch;
    batch.set_compression_algorithm(compression);
    const auto stream = server.stub().RenderBatch(&batch);
    v1::BatchRequest request;
    request.set_id(77);
    *request.mutable_request() = test::discsRequest(8, 8, 1000);
    v1::BatchReply answer;
    ASSERT_TRUE(stream->Write(request) && stream->WritesDone() && stream->Read(&answer));
    EXPECT_EQ(answer.id(), 77);
    EXPECT_EQ(answer.status().code(), grpc::RESOURCE_EXHAUSTED);
    EXPECT_GT(answer.status().retry_after_ms(), 0);
    EXPECT_TRUE(stream->Finish().ok());
  }
}

TEST(Busy, AnAbsurdSceneIsRefusedByAStatedLimit) {
  BusyServer server({.memoryBytes = size_t{8} << 30});
  v1::RenderRequest paths = test::discsRequest(16'384, 16'384);
  for (int i = 0; i < 20'000; ++i) {
    v1::Path& path = *paths.mutable_scene()->mutable_layers(0)->add_items()->mutable_path();
    path.mutable_ellipse()->set_rx(16'000);
    path.mutable_fill()->set_rgba(0x80);
  }
  for (const grpc::Status& status : {server.render(test::absurdRequest()), server.render(paths)}) {
    EXPECT_EQ(status.error_code(), grpc::OUT_OF_RANGE);
    EXPECT_THAT(status.error_message(), testing::HasSubstr("over the limit of 1e+12"));
  }
}

TEST(Busy, ACompressedRequestIsRead) {
  BusyServer server({});
  for (const grpc_compression_algorithm compression : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP}) {
    grpc::ClientContext call;
    call.set_compression_algorithm(compression);
    v1::RenderReply reply;
    EXPECT_TRUE(server.stub().Render(&call, test::discsRequest(8, 8, 1000), &reply).ok());
    EXPECT_EQ(reply.width(), 8);
  }
}

TEST(Busy, ARequestWithoutADeadlineGetsTheServersAndItsWorkStops) {
  BusyServer server({.deadline = 100ms});
  EXPECT_EQ(server.render(test::slowRequest()).error_code(), grpc::DEADLINE_EXCEEDED);
  EXPECT_TRUE(server.becomesIdle());
}

TEST(Busy, FramesWaitForTheirReaderAndStopWhenItLeaves) {
  BusyServer server({.threads = 1});
  grpc::ClientContext call;
  const auto stream = server.stub().RenderFrames(&call, endlessRawFrames());
  v1::BatchReply reply;
  for (uint64_t frame = 0; frame < 3; ++frame) {
    ASSERT_TRUE(stream->Read(&reply));
    EXPECT_EQ(reply.id(), frame);
    int stillFor = 0;
    ASSERT_TRUE(eventually([&] { return (stillFor = server.load().running == 0 ? stillFor + 1 : 0) == 50; }));
    EXPECT_LT(server.load().heldBytes, 3 << 20);
  }
  call.TryCancel();
  EXPECT_TRUE(server.becomesIdle());
}

TEST(Busy, AClientThatNeverReadsLosesItsCallAndItsMemory) {
  BusyServer server({.threads = 1, .deadline = 200ms});
  // With a deadline of its own, which must not extend how long a reply waits.
  grpc::ClientContext call;
  call.set_deadline(std::chrono::system_clock::now() + 1h);
  const auto stream = server.stub().RenderFrames(&call, endlessRawFrames());
  v1::BatchReply reply;
  ASSERT_TRUE(stream->Read(&reply));
  EXPECT_TRUE(server.becomesIdle());
  while (stream->Read(&reply)) continue;
  EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
}

}  // namespace
}  // namespace karat
