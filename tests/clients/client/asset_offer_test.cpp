// Which bytes the remote client sends, and when: seen by a service that counts them on their way to an
// Engine.
#include <grpcpp/server_builder.h>

#include <atomic>

#include "clients/client/client.h"
#include "karat/v1/service.grpc.pb.h"
#include "kernel/asset/sha256.h"
#include "kernel/base/parallel.h"
#include "server/grpc/server.h"
#include "server/grpc/status.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

// Of about 60 kB.
std::string noisePng(uint64_t seed) { return imageFile(AssetFormat::Png, noiseFrame(150, 100, seed, false)); }

v1::RenderRequest requestShowing(const std::vector<std::string>& files) {
  v1::RenderRequest request;
  request.set_picture(v1::RenderRequest::NONE);
  v1::Scene& scene = *request.mutable_scene();
  scene.set_width(32);
  scene.set_height(32);
  for (const std::string& file : files) {
    const std::string name = std::to_string(scene.assets_size());
    (*scene.mutable_assets())[name].set_data(file);
    scene.add_layers()->add_items()->mutable_image()->set_asset(name);
  }
  return request;
}

std::string localDigest(const v1::RenderRequest& request) {
  return makeLocalClient({.lane = v1::CPU})->render(request).reply.digest();
}

class CountingService final : public v1::Karat::Service {
 public:
  explicit CountingService(size_t cacheBytes) : engine_({.lane = v1::CPU, .assetCacheBytes = cacheBytes}) {
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port).RegisterService(this);
    server_ = builder.BuildAndStart();
    client = makeRemoteClient({fmt::format("127.0.0.1:{}", port)});
  }

  std::unique_ptr<Client> client;
  std::atomic<int> requests = 0;
  std::atomic<int> uploads = 0;

 private:
  void count(const v1::Scene& scene) {
    ++requests;
    for (const auto& [name, asset] : scene.assets()) uploads += asset.has_data() ? 1 : 0;
  }

  grpc::Status Bench(grpc::ServerContext* /*call*/, const v1::BenchRequest* request,
                     v1::BenchReply* reply) override {
    count(request->scene());
    return statusOfAttempt([&] { *reply = engine_.bench(*request); });
  }

  grpc::Status RenderBatch(grpc::ServerContext* /*call*/,
                           grpc::ServerReaderWriter<v1::BatchReply, v1::BatchRequest>* stream) override {
    for (v1::BatchRequest message; stream->Read(&message);) {
      count(message.request().scene());
      v1::BatchReply reply;
      reply.set_id(message.id());
      const grpc::Status status =
          statusOfAttempt([&] { *reply.mutable_result() = engine_.render(message.request()).reply; });
      reply.mutable_status()->set_code(status.error_code());
      reply.mutable_status()->set_message(status.error_message());
      stream->Write(reply);
    }
    return grpc::Status::OK;
  }

  Engine engine_;
  std::unique_ptr<grpc::Server> server_;
};

TEST(AssetOffer, UploadsOnlyWhatTheServerLacks) {
  CountingService service(1 << 24);
  const v1::RenderRequest first = requestShowing({noisePng(1), noisePng(1), noisePng(2)});
  EXPECT_EQ(service.client->render(first).reply.digest(), localDigest(first));
  EXPECT_EQ(service.requests, 2);
  EXPECT_EQ(service.uploads, 2);

  service.client->render(first);
  EXPECT_EQ(service.requests, 3);
  EXPECT_EQ(service.uploads, 2);

  const v1::RenderRequest second = requestShowing({noisePng(1), noisePng(3)});
  v1::BenchRequest bench;
  *bench.mutable_scene() = second.scene();
  bench.set_runs(1);
  EXPECT_EQ(service.client->bench(bench).digest(), localDigest(second));
  EXPECT_EQ(service.uploads, 3);
}

TEST(AssetOffer, SendsASmallAssetAtOnce) {
  CountingService service(1 << 24);
  service.client->render(requestShowing({imageFile(AssetFormat::Png, quadrantsFrame(8, 8))}));
  EXPECT_EQ(service.requests, 1);
}

TEST(AssetOffer, GetsThroughWithMoreAssetsThanAStatusCanList) {
  CountingService service(1 << 24);
  std::vector<std::string> files(30);
  for (size_t i = 0; i < files.size(); ++i) files[i] = noisePng(i);
  EXPECT_EQ(service.client->render(requestShowing(files)).reply.digest(), localDigest(requestShowing(files)));
  EXPECT_EQ(service.uploads, 30);
}

TEST(AssetOffer, ReportsAHashWhoseBytesItNeverHad) {
  CountingService service(1 << 24);
  v1::RenderRequest request = requestShowing({noisePng(1)});
  (*request.mutable_scene()->mutable_assets())["other"].set_sha256(sha256Of("lost"));
  EXPECT_THAT([&] { service.client->render(request); }, FailsWith(ErrorCode::MissingAsset, sha256Of("lost")));
}

// Each frame shows one image that all share, and one of a few others.
void expectBatchDrawn(Client& client, size_t frames, size_t others) {
  std::vector<v1::RenderRequest> requests;
  std::vector<std::string> digests;
  for (size_t i = 0; i < others; ++i) {
    digests.push_back(localDigest(requests.emplace_back(requestShowing({noisePng(100), noisePng(i)}))));
  }
  std::atomic<size_t> right = 0;
  Workers(4).run([&] {
    client.renderBatch({frames, [&](size_t i) { return requests[i % others]; },
                        [&](size_t i, const BatchOutcome& outcome) {
                          const auto* rendered = std::get_if<Rendered>(&outcome);
                          right += rendered && rendered->reply.digest() == digests[i % others] ? 1 : 0;
                        }});
  });
  EXPECT_EQ(right, frames);
}

TEST(AssetOffer, AStreamUploadsEachAssetOnce) {
  CountingService service(1 << 24);
  expectBatchDrawn(*service.client, 200, 5);
  EXPECT_EQ(service.uploads, 6);
}

TEST(AssetOffer, AStreamGetsThroughACacheThatKeepsForgetting) {
  for (const size_t cacheBytes : {0, 100'000, 200'000}) {
    Engine engine({.lane = v1::CPU, .assetCacheBytes = cacheBytes});
    const Server server(engine, {.listen = "127.0.0.1:0"});
    expectBatchDrawn(*makeRemoteClient({server.address()}), 100, 5);
  }
}

TEST(AssetOffer, AnAbandonedStreamStopsWaiting) {
  CountingService service(0);
  const v1::RenderRequest request = requestShowing({noisePng(1)});
  const FrameBatch batch{1000, [&](size_t) -> const v1::RenderRequest& { return request; },
                         [](size_t, const BatchOutcome&) { fail(ErrorCode::Fault, "the disk is full"); }};
  EXPECT_THAT([&] { service.client->renderBatch(batch); }, FailsWith(ErrorCode::Fault, "the disk is full"));
}

TEST(AssetOffer, AServerOpensNoFile) {
  CountingService service(1 << 24);
  v1::RenderRequest request = requestShowing({""});
  (*request.mutable_scene()->mutable_assets())["0"].set_file("photo.png");
  EXPECT_THAT([&] { service.client->render(request); },
              FailsWith(ErrorCode::BadInput, "a server opens no files"));
}

}  // namespace
}  // namespace karat::test
