// Puts `karat serve --memory 512` under load, on loopback, and prints what it measures.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "kernel/base/machine.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/load/traffic.h"
#include "tests/support/program.h"
#include "tests/support/random_decor.h"
#include "tests/support/requests.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

using namespace std::chrono_literals;

constexpr double kMebibyte = 1 << 20;

v1::Scene photoThumbnail(uint32_t width, uint32_t height, uint32_t side) {
  v1::Scene scene = sceneOf(
      side, side, "",
      fmt::format(R"({{"image": {{"asset": "it", "rect": {{"width": {0}, "height": {0}}}}}}})", side));
  const Frame photo = frameFrom(width, height, [](uint32_t x, uint32_t y) {
    return Levels{static_cast<int>(x * y / 97 % 256), static_cast<int>(x / 9 % 256),
                  static_cast<int>(y / 7 % 256), 255};
  });
  (*scene.mutable_assets())["it"].set_data(imageFile(AssetFormat::Jpeg, photo));
  return scene;
}

// From a thumbnail to frames of which only a few fit in the server at once.
std::deque<Order> mixedSizes() {
  std::deque<Order> orders;
  orders.emplace_back("thumb", 60, workload("thumb", 1));
  orders.emplace_back("paths and text", 12, randomOverlayScene(3));
  orders.emplace_back("photo to thumb", 8, photoThumbnail(2000, 1500, 256));
  orders.emplace_back("glow", 8, workload("glow", 1));
  orders.emplace_back("glow, raw", 3, workload("glow", 2), v1::RenderRequest::RGBA);
  orders.emplace_back("graph", 4, workload("graph", 1));
  orders.emplace_back("blobs", 2, workload("blobs", 1));
  orders.emplace_back("5 MB body", 2, discsRequest(1920, 1080, 250'000).scene());
  orders.emplace_back("6000x4000", 1, discsRequest(6000, 4000, 2000).scene());
  return orders;
}

// Every part of the renderer, and the paths of errors.
std::deque<Order> smallAndVaried() {
  std::deque<Order> orders;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    orders.emplace_back("shapes", 4, randomScene(seed),
                        seed % 2 == 0 ? v1::RenderRequest::PNG : v1::RenderRequest::RGBA);
    orders.emplace_back("paths and text", 1, randomOverlayScene(seed));
    orders.emplace_back("decorations", 1, randomDecorScene(seed));
  }
  orders.emplace_back("thumb", 8, workload("thumb", 1));
  orders.emplace_back("photo", 4, photoThumbnail(200, 150, 32));
  orders.emplace_back("bad colour", 2, sceneOf(8, 8, "no colour", ""));
  orders.emplace_back("too large", 2, sceneOf(20'000, 8, "", ""));
  return orders;
}

class Load : public testing::Test {
 protected:
  void TearDown() override {
    server_.process().signal(SIGTERM);
    const ProgramResult result = server_.process().wait();
    EXPECT_EQ(result.exitCode, 0) << result.err;
  }

  double mebibytes(const char* measure) { return server_.process().memory(measure) / kMebibyte; }

  TestServer server_{{"--lane", "cpu", "--memory", "512", "--log-level", "error"}};
};

void printOutcomes(std::deque<Order>& orders) {
  fmt::print("\n| Request | Right | Refused | Median ms | 99th percentile |\n|---|---|---|---|---|\n");
  for (Order& order : orders) {
    std::vector<double>& ms = order.answerMs;
    std::ranges::sort(ms);
    const auto at = [&](double share) { return ms.empty() ? 0 : ms[static_cast<size_t>(share * ms.size())]; };
    fmt::print("| {} | {} | {} | {:.0f} | {:.0f} |\n", order.name, ms.size(), order.refused, at(0.5),
               at(0.99));
  }
}

TEST_F(Load, TwoHundredClientsAtFourTimesCapacity) {
  Traffic traffic(mixedSizes(), server_.address(), 200);
  const size_t busy = size_t{2} * usableCores();
  traffic.sendInTurn(busy, 100);
  const double capacity = traffic.sendInTurn(busy, 200 * busy);
  for (Order& order : traffic.orders()) {
    order.answerMs.clear();
    order.refused = 0;
  }
  const double offered = traffic.sendAtRate(4 * capacity, 20s);

  fmt::print("Capacity {:.0f} calls a second, offered {:.0f}. Peak memory {:.0f} MiB.\n", capacity, offered,
             mebibytes("VmHWM"));
  printOutcomes(traffic.orders());
  EXPECT_GT(offered, 3.8 * capacity);
  EXPECT_THAT(traffic.faults(), testing::IsEmpty());
  EXPECT_LT(mebibytes("VmHWM"), 512);
  EXPECT_THAT(traffic.orders(), testing::Contains(testing::Field(&Order::refused, testing::Gt(0))));
  EXPECT_THAT(traffic.orders(),
              testing::Each(testing::Field(&Order::answerMs, testing::Not(testing::IsEmpty()))));
}

TEST_F(Load, MemoryIsFlatOver100000Requests) {
  Traffic traffic(smallAndVaried(), server_.address(), 16);
  const auto residentAfter10000 = [&] {
    for (int round = 0; round < 40; ++round) {
      traffic.sendInTurn(16, 250);
      traffic.reconnect();
    }
    return mebibytes("VmRSS");
  };
  // Caches and pools fill during the first.
  std::vector<double> resident(11);
  std::ranges::generate(resident, residentAfter10000);
  fmt::print("MiB after each 10,000 requests: {:.1f}\n", fmt::join(resident, " "));
  EXPECT_THAT(traffic.faults(), testing::IsEmpty());
  EXPECT_THAT(traffic.orders(), testing::Each(testing::Field(&Order::refused, 0)));
  // One leaked block of malloc's smallest size for each request would make 3 MiB.
  EXPECT_LT(std::min(resident[9], resident[10]) - std::max(resident[0], resident[1]), 2);
}

TEST(Refusal, OfAnAbsurdSceneTakesLessThanASecond) {
  TestServer server({"--lane", "cpu", "--memory", "8192", "--log-level", "error"});
  v1::RenderRequest paths;
  *paths.mutable_scene() =
      sceneOf(16'384, 16'384, "",
              R"({"path": {"ellipse": {"cx": 8192, "cy": 8192, "rx": 8192}, "fill": {"rgba": 128}}})");
  auto& items = *paths.mutable_scene()->mutable_layers(0)->mutable_items();
  while (items.size() < 100'000) *items.Add() = items[0];

  for (const auto& [name, request] :
       {std::pair("A million markers", absurdRequest()), std::pair("100,000 paths", paths)}) {
    const grpc::ByteBuffer bytes = rawBuffer(request.SerializeAsString());
    const auto start = Traffic::Clock::now();
    const grpc::Status status = callRaw(connectAlone(server.address()), "/karat.v1.Karat/Render", bytes);
    const double ms = (Traffic::Clock::now() - start) / 1.0ms;
    fmt::print("{}: {:.0f} ms: {}\n", name, ms, status.error_message());
    EXPECT_EQ(status.error_code(), grpc::OUT_OF_RANGE);
    EXPECT_LT(ms, 1000);
  }
}

}  // namespace
}  // namespace karat::test
