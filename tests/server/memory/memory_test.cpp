// A real server with a limit of 512 MiB, and each way in which a request can ask for more.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <future>
#include <list>

#include "karat/v1/service.grpc.pb.h"
#include "kernel/base/file.h"
#include "kernel/message/write.h"
#include "kernel/text/font_store.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/kernel/image/fixtures.h"
#include "tests/support/calls.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/waiting.h"

namespace karat::test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

std::string repeated(std::string_view piece, size_t count) {
  std::string text;
  text.reserve(piece.size() * count);
  for (size_t i = 0; i < count; ++i) text += piece;
  return text;
}

// The items, that many times over.
v1::Scene crowdOf(uint32_t side, const std::string& items, int copies) {
  v1::Scene scene = sceneOf(side, side, "#fff", items);
  const v1::Layer one = scene.layers(0);
  for (int i = 1; i < copies; ++i) scene.mutable_layers(0)->MergeFrom(one);
  return scene;
}

v1::Scene thumbnailOf(std::string image) {
  v1::Scene scene = sceneOf(64, 64, "", R"({"image": {"asset": "it", "rect": {"width": 64, "height": 64}}})");
  (*scene.mutable_assets())["it"].set_data(std::move(image));
  return scene;
}

// These three claim a size in their headers. A decoder takes its memory before it finds the pixels missing.
std::string pngClaiming(uint32_t side) {
  return pngAround({.width = side, .height = side}, zlibCompressed(std::string(kMiB, 0), 0));
}

std::string progressiveJpegClaiming(uint32_t side) {
  std::string file = imageFile(AssetFormat::Jpeg, quadrantsFrame(8, 8), {.progressive = true});
  return file.replace(file.find("\xff\xc2") + 5, 4, bigEndian(side << 16 | side));
}

std::string losslessWebpClaiming(uint32_t side) {
  std::string file = imageFile(AssetFormat::Webp, quadrantsFrame(8, 8));
  const std::string size = bigEndian((side - 1) << 14 | (side - 1));
  return file.replace(file.find("VP8L") + 9, 4, std::string(size.rbegin(), size.rend()));
}

class Within512MiB : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_TRUE(render(workload("thumb", 1)).ok());
    RecordProperty("peakMiB", static_cast<int>(server_.process().memory("VmHWM") / kMiB));
    if (!kSanitized) {
      EXPECT_LT(server_.process().memory("VmHWM"), 512 * kMiB);
    }
  }

  grpc::Status call(const std::string& method, const std::string& request) {
    return callRaw(channel_, "/karat.v1.Karat/" + method, rawBuffer(request));
  }
  grpc::Status render(const v1::Scene& scene) {
    return call("Render", wrapped(1, scene.SerializeAsString()));
  }

  static void expectNeverFits(const grpc::Status& status, const char* limit = "limit of 512 MiB") {
    EXPECT_EQ(status.error_code(), grpc::OUT_OF_RANGE);
    EXPECT_THAT(status.error_message(), testing::HasSubstr(limit));
  }

  // Their own memory is several times the program's, and they are too slow for the larger cases.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  static constexpr bool kSanitized = true;
#else
  static constexpr bool kSanitized = false;
#endif

  TestServer server_{{"--lane", "cpu", "--memory", "512", "--threads", "2", "--log-level", "warning"}};
  std::shared_ptr<grpc::Channel> channel_ = connectAlone(server_.address());
};

class LargeWithin512MiB : public Within512MiB {
 protected:
  void SetUp() override {
    if (kSanitized) GTEST_SKIP() << "it measures memory, which a sanitizer distorts";
  }
};

TEST_F(Within512MiB, ABodyOverTheLimit) {
  expectNeverFits(call("Render", std::string(65 * kMiB, 'x')), "limit of 64 MiB");
}

TEST_F(LargeWithin512MiB, ABodyLargerThanTheServerIsCutOff) {
  const std::vector<grpc::Slice> slices(1024, grpc::Slice(std::string(kMiB, 'x')));
  EXPECT_FALSE(callRaw(channel_, "/karat.v1.Karat/Render", {slices.data(), slices.size()}).ok());
}

TEST_F(LargeWithin512MiB, KaratsOwnClientNeverSendsSuchABody) {
  const ScratchFolder folder;
  v1::Scene scene = sceneOf(8, 8, "", "");
  scene.mutable_layers(0)->set_name(std::string(120 * kMiB, 'x'));
  writeMessageFile(folder / "large.pb", scene);
  for (const auto& [command, out] : {std::pair("render", "out.png"), std::pair("convert", "out.pb")}) {
    const ProgramResult result =
        runKarat({command, "large.pb", "-o", out, "--server", server_.address()}, {folder.path()});
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.err, testing::HasSubstr("limit of 64 MiB"));
  }
  EXPECT_LT(server_.process().memory("VmHWM"), 64 * kMiB);
}

TEST_F(LargeWithin512MiB, ManyLargeBodiesAtOnce) {
  v1::RenderRequest request;
  *request.mutable_scene() = sceneOf(8, 8, "", "");
  request.mutable_scene()->mutable_layers(0)->set_name(std::string(30 * kMiB, 'x'));
  const grpc::ByteBuffer body = rawBuffer(request.SerializeAsString());
  std::vector<std::future<grpc::Status>> calls(24);
  for (auto& each : calls) {
    each = std::async(std::launch::async, [&] {
      return callRaw(connectAlone(server_.address()), "/karat.v1.Karat/Render", body);
    });
  }
  for (auto& each : calls) {
    const grpc::Status status = each.get();
    // The last is a connection that gRPC closed for its memory, before it took the call.
    EXPECT_THAT(status.error_code(), testing::AnyOf(grpc::OK, grpc::RESOURCE_EXHAUSTED, grpc::UNAVAILABLE))
        << status.error_message();
  }
}

TEST_F(Within512MiB, ABodyThatInflates) {
  expectNeverFits(call("Render", zlibCompressed(std::string(65 * kMiB, 0), 1)), "limit of 64 MiB");
}

TEST_F(LargeWithin512MiB, ABodyThatGrowsAsItIsParsed) {
  const std::string emptyItems = repeated(wrapped(v1::Layer::kItemsFieldNumber, ""), 15'000'000);
  expectNeverFits(call("Render", wrapped(1, wrapped(v1::Scene::kLayersFieldNumber, emptyItems))));
}

TEST_F(Within512MiB, DecodedImages) {
  // The last two are refused for what their libraries would allocate besides the pixels.
  for (const std::string& file :
       {pngClaiming(15'000), progressiveJpegClaiming(15'000), losslessWebpClaiming(6000)}) {
    expectNeverFits(render(thumbnailOf(file)));
  }
}

TEST_F(Within512MiB, ImagesToScanOrCompare) {
  expectNeverFits(call("Scan", wrapped(1, wrapped(1, pngClaiming(15'000)))));
  for (const std::string& file : {progressiveJpegClaiming(15'000), losslessWebpClaiming(6000)}) {
    expectNeverFits(call("Compare", wrapped(1, wrapped(1, file)) + wrapped(2, wrapped(1, file))));
  }
}

TEST_F(LargeWithin512MiB, LoweredGeometry) {
  expectNeverFits(render(crowdOf(2048, R"({"path": {"ellipse": {"cx": 1024, "cy": 1024, "rx": 1000},
                                                   "stroke": {"paint": {"color": "red"}}}})",
                                 20'000)));
}

TEST_F(LargeWithin512MiB, Text) {
  expectNeverFits(render(crowdOf(
      2048,
      fmt::format(R"({{"text": {{"text": "{}", "width": 2000, "size": 1, "fill": {{"color": "red"}}}}}})",
                  repeated("ab c", 1'000'000)),
      4)));
}

TEST_F(LargeWithin512MiB, BinsAreMadeARegionAtATime) {
  // At once they would take 560 MiB.
  EXPECT_TRUE(render(crowdOf(4096, R"({"quads": {"shape": "RING", "centers": [2048, 2048], "radius": [2890],
                                                 "inner": [2889], "color": ["red"]}})",
                             3000))
                  .ok());
}

TEST_F(Within512MiB, FramesAndOffscreenTargets) {
  expectNeverFits(render(sceneOf(16'384, 16'384, "", "")));
  expectNeverFits(render(sceneOf(4096, 4096, "", R"({"group": {"blur": {"sigma": [1]}, "items": [
      {"quads": {"centers": [0, 0], "radius": [9000], "color": ["red"]}}]}})")));
}

TEST_F(LargeWithin512MiB, FontsThatRequestsLeaveBehind) {
  v1::Scene scene =
      sceneOf(64, 64, "", R"({"text": {"text": "a", "y": 20, "fonts": ["it"], "fill": {"color": "red"}}})");
  std::string& font = *(*scene.mutable_assets())["it"].mutable_data();
  font = readFile(kDefaultFonts[0].path(false)) + std::string(12 * kMiB, 0);
  for (int request = 0; request < 16; ++request) {
    ++font.back();
    ASSERT_TRUE(render(scene).ok());
  }
  EXPECT_LT(server_.process().memory("VmRSS"), 200 * kMiB);
}

TEST_F(LargeWithin512MiB, StreamsThatNobodyReads) {
  v1::BatchRequest request;
  *request.mutable_request()->mutable_scene() = sceneOf(2048, 2048, "red", "");
  request.mutable_request()->set_picture(v1::RenderRequest::RGBA);
  const auto stub = v1::Karat::NewStub(connectSlowReader(server_.address()));
  std::list<grpc::ClientContext> calls(12);
  std::vector<std::unique_ptr<grpc::ClientReaderWriter<v1::BatchRequest, v1::BatchReply>>> streams;
  for (grpc::ClientContext& each : calls) {
    streams.push_back(stub->RenderBatch(&each));
    for (int i = 0; i < 20; ++i) ASSERT_TRUE(streams.back()->Write(request));
  }
  // Their frames would take 3.8 GiB.
  EXPECT_TRUE(eventually([&] { return server_.process().memory("VmRSS") > 160 * kMiB; }));
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  EXPECT_TRUE(render(workload("thumb", 1)).ok());
  for (grpc::ClientContext& each : calls) each.TryCancel();
}

}  // namespace
}  // namespace karat::test
