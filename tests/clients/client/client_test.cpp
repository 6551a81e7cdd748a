// The in-process client and the remote one, held to the same behaviour.
#include "clients/client/client.h"

#include <grpcpp/server_builder.h>

#include <map>
#include <mutex>

#include "karat/v1/service.grpc.pb.h"
#include "kernel/base/parallel.h"
#include "server/grpc/server.h"
#include "tests/support/errors.h"
#include "tests/support/requests.h"

namespace karat {
namespace {

using test::FailsWith;

v1::RenderRequest rawRequest(size_t seed, uint32_t width = 24, uint32_t height = 16) {
  v1::RenderRequest request = test::discsRequest(width, height, 20, seed);
  request.set_picture(v1::RenderRequest::RGBA);
  return request;
}

class AnyClient : public testing::TestWithParam<std::string> {
 protected:
  Engine engine_{{.lane = v1::CPU}};
  Server server_{engine_, {.listen = "127.0.0.1:0"}};
  std::unique_ptr<Client> client_ =
      GetParam() == "local" ? makeLocalClient({.lane = v1::CPU}) : makeRemoteClient({server_.address()});
};

TEST_P(AnyClient, RendersPicturesOfManyChunks) {
  const v1::RenderRequest raw = rawRequest(1, 1999, 701);
  EXPECT_TRUE(test::bytesOf(client_->render(raw).frame) == test::bytesOf(engine_.render(raw).frame));

  const v1::RenderRequest noisy = test::discsRequest(1200, 900, 60'000);
  const std::string png = engine_.render(noisy).reply.png();
  ASSERT_GT(png.size(), 1 << 20);
  EXPECT_TRUE(client_->render(noisy).reply.png() == png);
}

TEST_P(AnyClient, RendersFilesThatAreNotScenes) {
  const std::map<std::string, std::string> files{
      {"a.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" width="32" height="16"><circle r="9"/></svg>)"},
      {"a.pix", "width=2,height=1,texture=255\n1,2,0,3 65,4,1,5\n"},
      {"a.ans", "\x1b[31mtext"}};
  for (const auto& [name, content] : files) {
    v1::RenderRequest request;
    request.mutable_file()->set_name(name);
    request.mutable_file()->set_content(content);
    const v1::RenderReply reply = client_->render(request).reply;
    EXPECT_EQ(reply.width(), 32) << name;
    EXPECT_GT(reply.scan().lit_px(), 0) << name;
    EXPECT_TRUE(reply.png() == engine_.render(request).reply.png()) << name;
  }
}

TEST_P(AnyClient, TakesADrawingAsItsBytes) {
  v1::RenderRequest request;
  v1::SceneFile& file = *request.mutable_file();
  file.set_name("art.svg");
  file.set_content("<svg width='8' height='4'><rect width='3' height='2'/>\n<g><set/></g></svg>");
  EXPECT_THAT([&] { client_->render(request); }, FailsWith(ErrorCode::BadInput, "art.svg: line 2: "));

  file.mutable_options()->set_skip_unsupported(true);
  const v1::RenderReply reply = client_->render(request).reply;
  EXPECT_EQ(reply.scan().lit_px(), 6);
  EXPECT_THAT(reply.provenance().warnings(), testing::ElementsAre(testing::HasSubstr("<set>")));

  v1::ConvertRequest conversion;
  conversion.set_content(file.content());
  *conversion.mutable_options() = file.options();
  v1::RenderRequest converted;
  *converted.mutable_scene() = client_->convert(conversion).scene();
  EXPECT_EQ(client_->render(converted).reply.digest(), reply.digest());
}

TEST_P(AnyClient, ErrorsKeepTheirCodesAndWords) {
  EXPECT_THAT([&] { client_->render({}); }, FailsWith(ErrorCode::BadInput, "scene: "));
  EXPECT_THAT([&] { client_->render(rawRequest(1, 20'000, 1)); }, FailsWith(ErrorCode::OverLimit, "width: "));
  EXPECT_THAT([&] { client_->scan(ImageSource::bytes("\x89PNG\r\n\x1a\n", "cut.png"), {}); },
              FailsWith(ErrorCode::BadInput, "cut.png: "));
}

TEST_P(AnyClient, ScansAndComparesFramesAndFiles) {
  const Rendered raw = engine_.render(rawRequest(1));
  const std::string same = engine_.render(test::discsRequest(24, 16, 20, 1)).reply.png();
  const std::string other = engine_.render(test::discsRequest(24, 16, 20, 2)).reply.png();
  const ImageSource frame = ImageSource::frame(raw.frame.view());

  v1::ScanOptions options;
  options.set_background("#0c0e16");
  const v1::ScanReply scanned = client_->scan(frame, options);
  EXPECT_EQ(scanned.scan().SerializeAsString(), raw.reply.scan().SerializeAsString());
  EXPECT_EQ(scanned.pixel_revision(), kPixelRevision);

  EXPECT_TRUE(client_->compare(ImageSource::bytes(same, "same"), frame, {}, false).report().pass());
  const v1::CompareReply compared = client_->compare(ImageSource::bytes(other, "other"), frame, {}, true);
  EXPECT_FALSE(compared.report().pass());
  EXPECT_EQ(decodeRgba8(ImageSource::bytes(compared.diff_png(), "diff")).width, 24);
  EXPECT_EQ(compared.pixel_revision(), kPixelRevision);
}

TEST_P(AnyClient, GivesEachFrameOfABatchItsOwnOutcomeOnce) {
  constexpr size_t kFrames = 300;
  std::mutex mutex;
  std::multimap<size_t, std::string> outcomes;
  const auto request = [](size_t index) {
    if (index == 5) fail(ErrorCode::BadInput, "unreadable");
    return index == 9 ? v1::RenderRequest() : rawRequest(index, index % 50 == 0 ? 1000 : 24, 400);
  };
  const auto done = [&](size_t index, BatchOutcome outcome) {
    const auto* error = std::get_if<Error>(&outcome);
    const std::lock_guard lock(mutex);
    outcomes.emplace(index, error ? error->what() : test::bytesOf(std::get<Rendered>(outcome).frame));
  };
  Workers(3).run([&] { client_->renderBatch({kFrames, request, done}); });

  ASSERT_EQ(outcomes.size(), kFrames);
  size_t expectedIndex = 0;
  for (const auto& [index, outcome] : outcomes) {
    ASSERT_EQ(index, expectedIndex++);
    if (index == 5 || index == 9) {
      EXPECT_THAT(outcome, testing::StartsWith(index == 5 ? "unreadable" : "scene: "));
    } else {
      EXPECT_TRUE(outcome == test::bytesOf(engine_.render(request(index)).frame)) << index;
    }
  }
}

TEST_P(AnyClient, AFailureToTakeAnOutcomeAbandonsTheBatch) {
  const FrameBatch batch{100'000, [](size_t index) { return rawRequest(index); },
                         [](size_t, const BatchOutcome&) { fail(ErrorCode::Fault, "the disk is full"); }};
  EXPECT_THAT([&] { client_->renderBatch(batch); }, FailsWith(ErrorCode::Fault, "the disk is full"));
  EXPECT_EQ(client_->render(rawRequest(1)).reply.width(), 24);
}

INSTANTIATE_TEST_SUITE_P(Each, AnyClient, testing::Values("local", "remote"));

// Says which token it was sent, and ends streams as a success without answering.
class ForgetfulService final : public v1::Karat::Service {
  grpc::Status Info(grpc::ServerContext* call, const v1::InfoRequest* /*request*/,
                    v1::InfoReply* reply) override {
    const auto found = call->client_metadata().find("authorization");
    if (found != call->client_metadata().end())
      reply->set_version(found->second.data(), found->second.size());
    return grpc::Status::OK;
  }

  grpc::Status RenderBatch(grpc::ServerContext* /*call*/,
                           grpc::ServerReaderWriter<v1::BatchReply, v1::BatchRequest>* /*stream*/) override {
    return grpc::Status::OK;
  }
};

class RemoteClientOfAMock : public testing::Test {
 protected:
  RemoteClientOfAMock() {
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
        .RegisterService(&service_);
    server_ = builder.BuildAndStart();
    target_ = fmt::format("127.0.0.1:{}", port);
  }

  ForgetfulService service_;
  std::unique_ptr<grpc::Server> server_;
  std::string target_;
};

TEST_F(RemoteClientOfAMock, SendsItsTokenAsABearerToken) {
  EXPECT_EQ(makeRemoteClient({target_, "sesame\r\n"})->info().version(), "Bearer sesame");
  EXPECT_EQ(makeRemoteClient({target_})->info().version(), "");
  EXPECT_THAT([&] { makeRemoteClient({target_, "two\nlines"}); }, FailsWith(ErrorCode::BadInput, "token"));
}

TEST_F(RemoteClientOfAMock, MissingAnswersAreAFault) {
  const std::unique_ptr<Client> client = makeRemoteClient({target_});
  const FrameBatch batch{3, [](size_t index) { return rawRequest(index); },
                         [](size_t, const BatchOutcome&) {}};
  EXPECT_THAT([&] { client->render(rawRequest(1)); }, FailsWith(ErrorCode::Fault, "too few answers"));
  EXPECT_THAT([&] { client->renderBatch(batch); }, FailsWith(ErrorCode::Fault, "too few answers"));
  EXPECT_THAT([&] { client->bench({}); }, FailsWith(ErrorCode::Fault, "does not know this call"));
}

}  // namespace
}  // namespace karat
