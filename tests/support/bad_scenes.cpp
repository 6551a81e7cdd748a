#include "tests/support/bad_scenes.h"

#include <google/protobuf/text_format.h>

#include "karat/v1/scene.pb.h"
#include "kernel/scene/lower.h"

namespace karat::test {
namespace {

// The item under test is layers[0].items[2].
std::string jsonAround(std::string_view item) {
  constexpr const char* kGood = R"({"quads": {"centers": [4, 4], "radius": [2], "color": ["red"]}})";
  return fmt::format(R"({{"width": 16, "height": 16, "layers": [{{"items": [{0}, {0}, {1}]}}]}})", kGood,
                     item);
}

// From Protobuf's text format, which lets NaN and unknown enum numbers through.
v1::Scene messageAround(std::string_view item) {
  constexpr const char* kGood = "items { quads { centers: [4, 4] radius: 2 color: 'red' } }";
  v1::Scene scene;
  const std::string text =
      fmt::format("width: 16 height: 16 layers {{ {0} {0} items {{ {1} }} }}", kGood, item);
  if (!google::protobuf::TextFormat::ParseFromString(text, &scene))
    fail(ErrorCode::Fault, "bad text: {}", text);
  return scene;
}

v1::Item& itemUnderTest(v1::Scene& scene) { return *scene.mutable_layers(0)->mutable_items(2); }

BadScene badItem(const char* name, const char* field, const char* json, const char* text) {
  return {name, fmt::format("layers[0].items[2].{}", field), ErrorCode::BadInput,
          [=] { return jsonAround(json); }, [=] { return messageAround(text).SerializeAsString(); }};
}

BadScene unknownField() {
  return {
      "UnknownField", "layers[0].items[2].lines", ErrorCode::BadInput,
      [] { return jsonAround(R"({"lines": {"points": [0, 0, 9, 9], "color": ["red"], "dashes": [2]}})"); },
      [] {
        v1::Scene scene = messageAround("lines { points: [0, 0, 9, 9] color: 'red' }");
        v1::Lines::GetReflection()
            ->MutableUnknownFields(itemUnderTest(scene).mutable_lines())
            ->AddVarint(999, 2);
        return scene.SerializeAsString();
      }};
}

BadScene truncated() {
  const auto cutShort = [](const std::string& whole) { return whole.substr(0, whole.size() - 7); };
  return {"Truncated", "", ErrorCode::BadInput,
          [=] { return cutShort(jsonAround(R"({"lines": {"points": [0, 0, 9, 9], "color": ["red"]}})")); },
          [=] {
            return cutShort(messageAround("lines { points: [0, 0, 9, 9] color: 'red' }").SerializeAsString());
          }};
}

BadScene tooWide() {
  return {"TooWide", "width", ErrorCode::OverLimit, [] { return R"({"width": 16385, "height": 1})"; },
          [] {
            v1::Scene scene;
            scene.set_width(kMostFrameSide + 1);
            scene.set_height(1);
            return scene.SerializeAsString();
          }};
}

// With the two good items, one past the limit.
BadScene tooManyInstances() {
  static constexpr size_t kNumbers = 2 * (kMostInstances - 1);
  return {
      "TooManyInstances", "layers[0].items[2].quads.centers", ErrorCode::OverLimit,
      [] {
        std::string centres = "0,";
        while (centres.size() < 2 * kNumbers) centres += centres;
        centres.resize(2 * kNumbers - 1);
        return jsonAround(R"({"quads": {"radius": [1], "color": ["red"], "centers": [)" + centres + "]}}");
      },
      [] {
        v1::Scene scene = messageAround("quads { radius: 1 color: 'red' }");
        itemUnderTest(scene).mutable_quads()->mutable_centers()->Resize(kNumbers, 0);
        return scene.SerializeAsString();
      }};
}

}  // namespace

std::vector<BadScene> badScenes() {
  return {
      unknownField(),
      truncated(),
      tooWide(),
      tooManyInstances(),
      badItem("NotANumber", "lines.points", R"({"lines": {"points": [0, "NaN", 9, 9], "color": ["red"]}})",
              "lines { points: [0, nan, 9, 9] color: 'red' }"),
      badItem("Infinity", "quads.radius",
              R"({"quads": {"centers": [1, 1], "radius": [1e999], "color": ["red"]}})",
              "quads { centers: [1, 1] radius: inf color: 'red' }"),
      badItem("NegativeSize", "lines.width",
              R"({"lines": {"points": [0, 0, 9, 9], "width": [-1], "color": ["red"]}})",
              "lines { points: [0, 0, 9, 9] width: -1 color: 'red' }"),
      badItem("UnequalColumns", "quads.radius",
              R"({"quads": {"centers": [1, 1, 2, 2, 3, 3], "radius": [1, 2], "color": ["red"]}})",
              "quads { centers: [1, 1, 2, 2, 3, 3] radius: [1, 2] color: 'red' }"),
      badItem("BadColour", "glowStroke.color",
              R"({"glowStroke": {"points": [0, 0, 9, 9], "color": "#12345", "ground": "DARK"}})",
              "glow_stroke { points: [0, 0, 9, 9] color: '#12345' ground: DARK }"),
      badItem("UnknownEnumNumber", "quads.shape",
              R"({"quads": {"shape": 77, "centers": [1, 1], "radius": [1], "color": ["red"]}})",
              "quads { shape: 77 centers: [1, 1] radius: 1 color: 'red' }"),
  };
}

}  // namespace karat::test
