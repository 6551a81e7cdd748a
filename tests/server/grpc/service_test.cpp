// The gRPC face, as a stock client with default settings sees it over loopback.
#include <gmock/gmock.h>
#include <grpc/health/v1/health.pb.h>
#include <grpcpp/create_channel.h>

#include <atomic>
#include <future>
#include <thread>

#include "karat/v1/service.grpc.pb.h"
#include "kernel/net/address.h"
#include "server/engine/admission.h"
#include "server/grpc/server.h"
#include "tests/support/bad_scenes.h"
#include "tests/support/calls.h"
#include "tests/support/errors.h"
#include "tests/support/requests.h"
#include "tests/support/waiting.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using test::wrapped;
using testing::HasSubstr;

v1::BatchRequest numbered(uint64_t id, v1::RenderRequest request,
                          v1::RenderRequest::Picture picture = v1::RenderRequest::PNG) {
  v1::BatchRequest message;
  message.set_id(id);
  request.set_picture(picture);
  *message.mutable_request() = std::move(request);
  return message;
}

class Service : public testing::Test {
 protected:
  std::shared_ptr<grpc::Channel> connect() {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::CreateCustomChannel(server_->address(), grpc::InsecureChannelCredentials(), arguments);
  }

  grpc::Status callRaw(const std::string& method, const std::string& request, std::string* reply = nullptr) {
    return test::callRaw(connect(), method, test::rawBuffer(request), reply);
  }

  grpc::Status render(const v1::RenderRequest& request, v1::RenderReply& reply,
                      std::chrono::milliseconds timeout = 60s) {
    grpc::ClientContext call;
    call.set_deadline(std::chrono::system_clock::now() + timeout);
    return stub_->Render(&call, request, &reply);
  }

  void expectIdle() {
    EXPECT_TRUE(test::eventually([&] { return engine_.admission().load().running == 0; }));
    v1::RenderReply reply;
    EXPECT_EQ(render(test::discsRequest(8, 8), reply, 10s).error_code(), grpc::OK);
  }

  Engine engine_{{.lane = v1::CPU, .limits = {.threads = 1}}};
  std::unique_ptr<Server> server_ =
      std::make_unique<Server>(engine_, ServerOptions{.listen = "127.0.0.1:0", .grace = 200ms});
  std::unique_ptr<v1::Karat::Stub> stub_ = v1::Karat::NewStub(connect());
};

TEST_F(Service, RenderGivesTheEnginesPicture) {
  v1::RenderRequest request = test::discsRequest(301, 7);
  v1::RenderReply reply;
  ASSERT_TRUE(render(request, reply).ok());
  EXPECT_EQ(reply.SerializeAsString(), engine_.render(request).reply.SerializeAsString());

  request.set_picture(v1::RenderRequest::RGBA);
  ASSERT_TRUE(render(request, reply).ok());
  EXPECT_EQ(std::pair(reply.frame().width(), reply.frame().height()), std::pair(301U, 7U));
  EXPECT_EQ(reply.frame().rgba(), test::bytesOf(engine_.render(request).frame));
}

TEST_F(Service, StreamsScenesAndFramesOverFourMegabytesInChunks) {
  const v1::RenderRequest large = test::discsRequest(1501, 1000, 250'000);
  ASSERT_GT(large.ByteSizeLong(), 4 << 20);
  grpc::ClientContext call;
  const auto stream = stub_->RenderBatch(&call);
  const v1::BatchRequest request = numbered(7, large, v1::RenderRequest::RGBA);
  ASSERT_TRUE(stream->Write(request) && stream->WritesDone());

  std::string pixels;
  v1::BatchReply reply;
  do {
    ASSERT_TRUE(stream->Read(&reply));
    EXPECT_EQ(reply.id(), 7);
    EXPECT_EQ(reply.pixel_revision(), kPixelRevision);
    EXPECT_EQ(reply.has_result(), pixels.empty());
    EXPECT_EQ(reply.rows().first_row() * size_t{1501} * 4, pixels.size());
    EXPECT_LE(reply.rows().rgba().size(), 1 << 20);
    pixels += reply.rows().rgba();
  } while (reply.more());
  EXPECT_FALSE(stream->Read(&reply));
  EXPECT_TRUE(stream->Finish().ok());
  EXPECT_TRUE(pixels == test::bytesOf(engine_.render(request.request()).frame));
}

TEST_F(Service, ABadRequestInAStreamFailsAlone) {
  std::vector<v1::BatchRequest> requests;
  for (uint64_t id = 0; id < 4; ++id) requests.push_back(numbered(id, test::discsRequest(8, 8)));
  requests[1].mutable_request()->mutable_scene()->set_background("no colour");
  v1::View::GetReflection()
      ->MutableUnknownFields(requests[2].mutable_request()->mutable_view())
      ->AddVarint(999, 1);
  grpc::ClientContext call;
  const auto stream = stub_->RenderBatch(&call);
  for (const v1::BatchRequest& request : requests) ASSERT_TRUE(stream->Write(request));
  stream->WritesDone();

  std::map<uint64_t, v1::BatchReply> replies;
  for (v1::BatchReply reply; stream->Read(&reply);) replies[reply.id()] = reply;
  EXPECT_TRUE(stream->Finish().ok());
  EXPECT_EQ(replies[1].status().code(), grpc::INVALID_ARGUMENT);
  EXPECT_THAT(replies[1].status().message(), HasSubstr("background"));
  EXPECT_THAT(replies[2].status().message(), HasSubstr("request.view: unknown field"));
  EXPECT_EQ(replies[0].png(), engine_.render(requests[0].request()).reply.png());
  EXPECT_EQ(replies[3].png(), replies[0].png());
}

TEST_F(Service, AReaderThatStallsStopsTheServerTakingRequests) {
  const auto stub = v1::Karat::NewStub(test::connectSlowReader(server_->address()));
  grpc::ClientContext call;
  const auto stream = stub->RenderBatch(&call);
  v1::BatchRequest request = numbered(0, test::discsRequest(512, 512), v1::RenderRequest::RGBA);
  request.mutable_request()->mutable_scene()->mutable_layers(0)->set_name(std::string(1 << 20, 'x'));
  constexpr int kRequests = 100;
  std::atomic<int> sent = 0;
  const std::jthread writer([&] {
    while (sent < kRequests && stream->Write(request)) ++sent;
    stream->WritesDone();
  });
  for (int before = -1; before != sent; std::this_thread::sleep_for(300ms)) before = sent;
  EXPECT_LT(sent, kRequests / 2);
  expectIdle();

  int answered = 0;
  for (v1::BatchReply reply; stream->Read(&reply);) answered += !reply.more() && reply.has_rows();
  EXPECT_EQ(answered, kRequests);
}

TEST_F(Service, ADeadlineStopsTheWorkItself) {
  v1::RenderReply reply;
  EXPECT_EQ(render(test::slowRequest(), reply, 200ms).error_code(), grpc::DEADLINE_EXCEEDED);
  expectIdle();
}

TEST_F(Service, CancellingAStreamStopsItsWork) {
  grpc::ClientContext call;
  const auto stream = stub_->RenderBatch(&call);
  for (uint64_t id = 0; id < 2; ++id) ASSERT_TRUE(stream->Write(numbered(id, test::slowRequest())));
  std::this_thread::sleep_for(100ms);
  call.TryCancel();
  EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
  expectIdle();
}

TEST_F(Service, HealthAnswersWhileBusyAndStoppingEndsWorkThatOutlastsTheGrace) {
  v1::RenderReply reply;
  auto busy = std::async(std::launch::async, [&] { return render(test::slowRequest(), reply); });
  std::this_thread::sleep_for(100ms);
  for (const char* service : {"", "karat.v1.Karat"}) {
    std::string bytes;
    ASSERT_TRUE(callRaw("/grpc.health.v1.Health/Check", wrapped(1, service), &bytes).ok());
    grpc::health::v1::HealthCheckResponse health;
    ASSERT_TRUE(health.ParseFromString(bytes));
    EXPECT_EQ(health.status(), grpc::health::v1::HealthCheckResponse::SERVING);
  }
  server_.reset();
  EXPECT_THAT(busy.get().error_code(), testing::AnyOf(grpc::UNAVAILABLE, grpc::CANCELLED));
}

TEST_F(Service, ReflectionDescribesBothServices) {
  constexpr int kFileContainingSymbol = 4;
  for (const auto& [symbol, message] : {std::pair("karat.v1.Karat", "RenderRequest"),
                                        std::pair("grpc.health.v1.Health", "HealthCheckRequest")}) {
    std::string reply;
    ASSERT_TRUE(callRaw("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                        wrapped(kFileContainingSymbol, symbol), &reply)
                    .ok());
    EXPECT_THAT(reply, HasSubstr(message));
  }
}

TEST_F(Service, EveryMethodRefusesUnknownFieldsAndDamage) {
  const auto& service = *v1::InfoRequest::descriptor()->file()->FindServiceByName("Karat");
  for (int i = 0; i < service.method_count(); ++i) {
    if (service.method(i)->client_streaming()) continue;
    const std::string method = "/karat.v1.Karat/" + service.method(i)->name();
    EXPECT_THAT(callRaw(method, wrapped(999, "new")).error_message(), HasSubstr("unknown field number 999"));
    EXPECT_EQ(callRaw(method, "\xff\xff\xff").error_code(), grpc::INVALID_ARGUMENT) << method;
  }
}

TEST_F(Service, LanesThatCannotBeHadHaveTheirOwnStatuses) {
  v1::RenderRequest request = test::discsRequest(8, 8);
  v1::RenderReply reply;
  request.set_lane(v1::GPU);
  EXPECT_EQ(render(request, reply).error_code(), grpc::FAILED_PRECONDITION);
  request.set_lane(static_cast<v1::Lane>(9));
  const grpc::Status status = render(request, reply);
  EXPECT_EQ(status.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_THAT(status.error_message(), testing::StartsWith("lane: "));
}

TEST_F(Service, ARawFrameMustHaveItsPixels) {
  v1::ScanRequest request;
  v1::Frame& frame = *request.mutable_image()->mutable_frame();
  const auto scan = [&] { return callRaw("/karat.v1.Karat/Scan", request.SerializeAsString()); };
  EXPECT_EQ(scan().error_code(), grpc::INVALID_ARGUMENT);
  frame.set_width(2);
  frame.set_height(2);
  frame.set_rgba(std::string(15, 'x'));
  EXPECT_THAT(scan().error_message(), HasSubstr("image.frame.rgba"));
  frame.set_rgba(std::string(16, 'x'));
  EXPECT_EQ(scan().error_code(), grpc::OK);
  frame.set_width(UINT32_MAX);
  EXPECT_EQ(scan().error_code(), grpc::OUT_OF_RANGE);
}

TEST_F(Service, ALongMessageStillArrives) {
  v1::ConvertRequest request;
  for (int i = 0; i < 10'000; ++i) request.mutable_name()->append("é");
  EXPECT_EQ(callRaw("/karat.v1.Karat/Convert", request.SerializeAsString()).error_code(),
            grpc::INVALID_ARGUMENT);
}

class BadSceneOverGrpc : public Service, public testing::WithParamInterface<test::BadScene> {};

TEST_P(BadSceneOverGrpc, GetsAFittingStatusAndTheField) {
  const grpc::Status status = callRaw("/karat.v1.Karat/Render", wrapped(1, GetParam().binary()));
  EXPECT_EQ(status.error_code(),
            GetParam().code == ErrorCode::OverLimit ? grpc::OUT_OF_RANGE : grpc::INVALID_ARGUMENT);
  EXPECT_THAT(status.error_message(), HasSubstr(GetParam().mention));
  expectIdle();
}

INSTANTIATE_TEST_SUITE_P(Each, BadSceneOverGrpc, testing::ValuesIn(test::badScenes()));

TEST(Loopback, IsToldFromOtherAddresses) {
  for (const char* address : {"127.0.0.1:1", "127.8.8.8:1", "localhost:1", "[::1]:1", "dns:///localhost:1"}) {
    EXPECT_TRUE(isLoopback(address)) << address;
  }
  for (const char* address : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.example:1", "localhost.example:1"}) {
    EXPECT_FALSE(isLoopback(address)) << address;
  }
}

}  // namespace
}  // namespace karat
