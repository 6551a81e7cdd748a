// The Client that calls an Engine of its own.
#include "clients/client/client.h"
#include "kernel/base/parallel.h"

namespace karat {
namespace {

class LocalClient final : public Client {
 public:
  explicit LocalClient(EngineOptions options) : options_(options), engine_(std::move(options)) {}

  Rendered render(Owned<v1::RenderRequest> request) override { return engine_.render(*request); }

  void renderBatch(const FrameBatch& batch) override {
    parallelFor(batch.count, 1, [&](size_t begin, size_t end) {
      for (size_t index = begin; index < end; ++index) batch.done(index, outcomeOf(batch, index));
    });
  }

  void renderFrames(v1::FramesRequest request, const FrameHandler& handle) override {
    // Here a cache repays its hashing, since every frame would decode the same images and fonts.
    constexpr size_t kFramesCacheBytes = size_t{256} << 20;
    std::optional<Engine> caching;
    if (request.count() > 1 && !request.request().scene().assets().empty()) {
      EngineOptions options = options_;
      options.assetCacheBytes = kFramesCacheBytes;
      caching.emplace(std::move(options));
    }
    FrameSequence(caching ? *caching : engine_, request, threadCount()).drawAll(handle);
  }

  v1::ScanReply scan(const ImageSource& image, const v1::ScanOptions& options) override {
    return engine_.scan(image, options);
  }

  v1::CompareReply compare(const ImageSource& expected, const ImageSource& actual,
                           const v1::CompareOptions& options, bool diff) override {
    return engine_.compare(expected, actual, options, diff);
  }

  v1::ConvertReply convert(v1::ConvertRequest request) override {
    return engine_.convert(std::move(request));
  }

  v1::PickReply pick(v1::PickRequest request) override { return engine_.pick(request); }

  v1::BenchReply bench(v1::BenchRequest request) override { return engine_.bench(request); }

  v1::InfoReply info() override { return engine_.info(); }

 private:
  BatchOutcome outcomeOf(const FrameBatch& batch, size_t index) {
    try {
      return engine_.render(*batch.request(index));
    } catch (const Error& error) {
      return error;
    }
  }

  const EngineOptions options_;
  Engine engine_;
};

}  // namespace

std::unique_ptr<Client> makeLocalClient(EngineOptions options) {
  options.assetCacheBytes.reset();
  return std::make_unique<LocalClient>(std::move(options));
}

}  // namespace karat
