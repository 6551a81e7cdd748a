// The remote client against servers that misbehave on cue. tests/server/host/farm_test.py has real ones.
#include <grpcpp/server_builder.h>

#include <atomic>

#include "clients/client/connection.h"
#include "kernel/base/file.h"
#include "tests/support/errors.h"
#include "tests/support/program.h"
#include "tests/support/requests.h"

namespace karat {
namespace {

using namespace std::chrono_literals;

// It really draws. Another revision's pictures are of another background.
class StagedServer final : public v1::Karat::Service {
 public:
  explicit StagedServer(uint32_t revision = kPixelRevision) : revision_(revision) {
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port).RegisterService(this);
    server_ = builder.BuildAndStart();
    address = fmt::format("127.0.0.1:{}", port);
  }

  std::string address;
  std::atomic<int> drawn = 0;
  // A request of this width ends its stream, as a crash would.
  std::atomic<uint32_t> fatalWidth = 0;
  std::atomic<int> crashes = 0;
  // A range's stream ends after each frame whose number is one short of a multiple of this, once.
  std::atomic<uint32_t> framesBetweenLosses = 0;

 private:
  void alter(v1::RenderRequest& request) const {
    if (revision_ != kPixelRevision) request.mutable_scene()->set_background("#ff00ff");
  }

  v1::BatchReply replyOf(uint64_t id, const Rendered& rendered) {
    ++drawn;
    v1::BatchReply reply;
    reply.set_id(id);
    *reply.mutable_result() = rendered.reply;
    reply.mutable_result()->set_pixel_revision(revision_);
    if (rendered.reply.has_png()) reply.set_png(rendered.reply.png());
    if (rendered.frame.width > 0) reply.mutable_rows()->set_rgba(std::string(test::bytesOf(rendered.frame)));
    return reply;
  }

  grpc::Status RenderBatch(grpc::ServerContext* /*call*/,
                           grpc::ServerReaderWriter<v1::BatchReply, v1::BatchRequest>* stream) override {
    for (v1::BatchRequest message; stream->Read(&message);) {
      if (message.request().scene().width() == fatalWidth) {
        ++crashes;
        return {grpc::UNAVAILABLE, "it crashed"};
      }
      alter(*message.mutable_request());
      stream->Write(replyOf(message.id(), engine_.render(message.request())));
    }
    return grpc::Status::OK;
  }

  grpc::Status RenderFrames(grpc::ServerContext* /*call*/, const v1::FramesRequest* given,
                            grpc::ServerWriter<v1::BatchReply>* stream) override {
    v1::FramesRequest request = *given;
    alter(*request.mutable_request());
    FrameSequence sequence(engine_, request, 1);
    for (size_t run = 0; run < sequence.runCount(); ++run) {
      for (SequenceFrame& frame : sequence.draw(run, {})) {
        sequence.place(frame);
        v1::BatchReply reply = replyOf(frame.number, frame.rendered);
        for (const FilePiece& piece : frame.pieces) {
          reply.mutable_animation()->set_offset(piece.offset);
          reply.mutable_animation()->set_data(piece.bytes);
        }
        stream->Write(reply);
        if (framesBetweenLosses > 0 && (frame.number + 1) % framesBetweenLosses == 0 &&
            frame.number > lostAt_) {
          lostAt_ = frame.number;
          return {grpc::UNAVAILABLE, "it is stopping"};
        }
      }
    }
    return grpc::Status::OK;
  }

  const uint32_t revision_;
  std::atomic<uint32_t> lostAt_ = 0;
  Engine engine_{{.lane = v1::CPU}};
  std::unique_ptr<grpc::Server> server_;
};

std::string farmOf(const StagedServer& first, const StagedServer& second) {
  return fmt::format("ipv4:{},{}", first.address, second.address);
}

// Frame i is 8 + i wide.
std::vector<BatchOutcome> outcomesFrom(const RemoteOptions& options, size_t count) {
  std::vector<BatchOutcome> outcomes(count);
  makeRemoteClient(options)->renderBatch(
      {count, [](size_t index) { return test::discsRequest(8 + index, 8); },
       [&](size_t index, BatchOutcome outcome) { outcomes[index] = std::move(outcome); }});
  return outcomes;
}

// The numbers, digests and bytes of a range's frames, in the order in which they were handled.
std::vector<std::string> framesFrom(Client& client, v1::FramesRequest::Format format) {
  v1::FramesRequest request;
  *request.mutable_request() = test::discsRequest(16, 16);
  request.set_first(2);
  request.set_count(21);
  request.set_format(format);
  std::vector<std::string> frames;
  client.renderFrames(request, [&](const SequenceFrame& frame) {
    frames.push_back(fmt::format("{} {} ", frame.number, frame.rendered.reply.digest()));
    for (const FilePiece& piece : frame.pieces) frames.back() += std::to_string(piece.offset) + piece.bytes;
  });
  return frames;
}

TEST(Farm, ACheckNeverReportsAnotherRevisionsPictureAsADifference) {
  const test::ScratchFolder folder;
  writeFile(folder / "matrix.json",
            R"({"axes": {"scale": [1, 2, 3, 4, 5, 6, 7, 8], "time": [0, 1, 2, 3, 4, 5]},
    "cases": [{"name": "dot", "inlineScene": {"width": 8, "height": 8, "layers": [{"items": [
      {"quads": {"centers": [4, 4], "radius": [2], "color": ["red"]}}]}]}}]})");
  const auto check = [&](const std::string& target) {
    return test::runKarat(
        {"check", "matrix.json", "--goldens", "goldens", "--lane", "cpu", "--server", target},
        {folder.path()});
  };
  check("");
  ASSERT_EQ(test::runKarat({"approve", "--all"}, {folder.path()}).exitCode, 0);

  const StagedServer upgraded(kPixelRevision + 1);
  const StagedServer ours;
  // The other may have been too slow to connect.
  for (int round = 0; round < 20 && upgraded.drawn == 0; ++round) {
    const test::ProgramResult result = check(farmOf(upgraded, ours));
    EXPECT_EQ(result.exitCode, 0) << result.out << result.err;
  }
  EXPECT_GT(upgraded.drawn, 0);
  EXPECT_GE(ours.drawn, 48);
}

TEST(Farm, WithOnlyOtherRevisionsLeftABatchFailsAndSaysWhy) {
  const StagedServer upgraded(kPixelRevision + 1);
  const RemoteOptions options{.target = upgraded.address, .patience = 100ms};
  EXPECT_THAT([&] { outcomesFrom(options, 3); }, test::FailsWith(ErrorCode::Fault, "pixel revision"));
  EXPECT_EQ(makeRemoteClient(options)->render(test::discsRequest(8, 8)).reply.pixel_revision(),
            kPixelRevision + 1);
}

TEST(Farm, ASceneThatCrashesServersIsSentOnlyAFewTimesAndFailsAlone) {
  constexpr size_t kFatal = 100;
  StagedServer server;
  server.fatalWidth = 8 + kFatal;
  const std::vector<BatchOutcome> outcomes = outcomesFrom({.target = server.address, .streams = 2}, 200);
  EXPECT_EQ(server.crashes, kMostLosses);
  EXPECT_THAT(std::get<Error>(outcomes[kFatal]).what(), testing::HasSubstr("it crashed"));
  for (size_t index = 0; index < outcomes.size(); ++index) {
    if (index == kFatal) continue;
    ASSERT_EQ(std::get<Rendered>(outcomes[index]).reply.width(), 8 + index);
  }
}

TEST(Farm, ARangeOfFramesGoesOnAfterEachLossAndHoldsToItsRevision) {
  for (const auto format : {v1::FramesRequest::PICTURES, v1::FramesRequest::GIF}) {
    const std::vector<std::string> expected = framesFrom(*makeLocalClient({.lane = v1::CPU}), format);
    StagedServer ours;
    ours.framesBetweenLosses = 3;
    EXPECT_EQ(framesFrom(*makeRemoteClient({ours.address}), format), expected);

    // Whichever answers first draws them all.
    StagedServer first;
    StagedServer second(kPixelRevision + 1);
    first.framesBetweenLosses = second.framesBetweenLosses = 5;
    const StagedServer steady(kPixelRevision + 1);
    EXPECT_THAT(framesFrom(*makeRemoteClient({farmOf(first, second)}), format),
                testing::AnyOf(expected, framesFrom(*makeRemoteClient({steady.address}), format)));
    EXPECT_GT(std::min(first.drawn.load(), second.drawn.load()), 0);
  }
}

}  // namespace
}  // namespace karat
