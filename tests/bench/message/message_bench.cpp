// Times reading and printing scenes as JSON beside Protobuf's own code, and the check of a parsed request.
#include <benchmark/benchmark.h>
#include <google/protobuf/util/json_util.h>

#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

// The first 100,000 markers of `scatter`, each as an item of its own.
v1::Scene separateItems() {
  v1::Scene scene = test::workload("scatter", 1);
  const v1::Quads batch = scene.layers(0).items(0).quads();
  scene.mutable_layers(0)->clear_items();
  for (int i = 0; i < 100'000; ++i) {
    v1::Quads& quads = *scene.mutable_layers(0)->add_items()->mutable_quads();
    quads.add_centers(batch.centers(2 * i));
    quads.add_centers(batch.centers(2 * i + 1));
    quads.add_radius(batch.radius(i));
    quads.add_rgba(batch.rgba(i));
  }
  return scene;
}

using Operation = void (*)(const v1::Scene& scene, const std::string& json);

const std::pair<const char*, Operation> kOperations[] = {
    {"read/karat",
     [](const v1::Scene&, const std::string& json) {
       v1::Scene read;
       readJson(json, read);
     }},
    {"read/protobuf",
     [](const v1::Scene&, const std::string& json) {
       v1::Scene read;
       if (!google::protobuf::util::JsonStringToMessage(json, &read).ok()) std::abort();
     }},
    {"print/karat", [](const v1::Scene& scene, const std::string&) { toJson(scene, ZeroValues::Omit); }},
    {"print/protobuf",
     [](const v1::Scene& scene, const std::string&) {
       std::string json;
       if (!google::protobuf::util::MessageToJsonString(scene, &json).ok()) std::abort();
     }},
    {"require_known", [](const v1::Scene& scene, const std::string&) { requireKnown(scene); }},
};

[[maybe_unused]] const bool kRegistered = [] {
  for (const std::string name : {"thumb", "scatter", "items"}) {
    for (const auto& entry : kOperations) {
      benchmark::RegisterBenchmark((name + "/" + entry.first).c_str(),
                                   [=](benchmark::State& state) {
                                     const v1::Scene scene =
                                         name == "items" ? separateItems() : test::workload(name, 1);
                                     const std::string json = toJson(scene, ZeroValues::Omit);
                                     for ([[maybe_unused]] auto iteration : state) entry.second(scene, json);
                                     state.counters["json_bytes"] = static_cast<double>(json.size());
                                   })
          ->Unit(benchmark::kMillisecond)
          ->MinTime(0.3);
    }
  }
  return true;
}();

}  // namespace
}  // namespace karat::bench
