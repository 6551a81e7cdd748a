// Times reading and printing scenes as JSON beside Protobuf's own code, and reading their binary form.
#include <benchmark/benchmark.h>
#include <google/protobuf/util/json_util.h>

#include "kernel/message/owned.h"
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

struct Forms {
  v1::Scene scene;
  std::string json = toJson(scene, ZeroValues::Omit);
  std::string binary = toBinary(scene);
};

using Operation = void (*)(const Forms& forms);

const std::pair<const char*, Operation> kOperations[] = {
    {"read/karat", [](const Forms& forms) { readJson(forms.json, *Owned<v1::Scene>()); }},
    {"read/protobuf",
     [](const Forms& forms) {
       if (!google::protobuf::util::JsonStringToMessage(forms.json, Owned<v1::Scene>().get()).ok())
         std::abort();
     }},
    {"print/karat", [](const Forms& forms) { toJson(forms.scene, ZeroValues::Omit); }},
    {"print/protobuf",
     [](const Forms& forms) {
       std::string json;
       if (!google::protobuf::util::MessageToJsonString(forms.scene, &json).ok()) std::abort();
     }},
    {"read_binary", [](const Forms& forms) { readBinary(forms.binary, *Owned<v1::Scene>()); }},
};

[[maybe_unused]] const bool kRegistered = [] {
  for (const std::string name : {"thumb", "scatter", "items"}) {
    for (const auto& entry : kOperations) {
      benchmark::RegisterBenchmark(
          (name + "/" + entry.first).c_str(),
          [=](benchmark::State& state) {
            const Forms forms{name == "items" ? separateItems() : test::workload(name, 1)};
            for ([[maybe_unused]] auto iteration : state) entry.second(forms);
            state.counters["json_bytes"] = static_cast<double>(forms.json.size());
          })
          ->Unit(benchmark::kMillisecond)
          ->UseRealTime()
          ->MinTime(0.3);
    }
  }
  return true;
}();

}  // namespace
}  // namespace karat::bench
