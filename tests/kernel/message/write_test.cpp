// The layout of printed JSON.
#include "kernel/message/write.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "karat/v1/scene.pb.h"
#include "kernel/message/read.h"

namespace karat {
namespace {

TEST(ToJson, KeepsOrOmitsZeroValues) {
  v1::Shadow shadow;
  shadow.set_dy(0.1);
  EXPECT_EQ(toJson(shadow), "{\"dx\": 0, \"dy\": 0.1, \"sigma\": [], \"color\": \"\"}\n");
  EXPECT_EQ(toJson(shadow, ZeroValues::Omit), "{\"dy\": 0.1}\n");
  EXPECT_EQ(toJson(v1::Shadow(), ZeroValues::Omit), "{}\n");
}

TEST(ToJson, WrapsColumnsAndKeepsShortItemsOnOneLine) {
  v1::Scene scene;
  v1::Layer& layer = *scene.add_layers();
  layer.add_items()->mutable_quads()->add_radius(2);
  v1::Lines& lines = *layer.add_items()->mutable_lines();
  for (int i = 0; i < 1000; ++i) lines.add_points(i + 0.25);
  const std::string json = toJson(scene, ZeroValues::Omit);
  EXPECT_THAT(json, testing::HasSubstr("\n        {\"quads\": {\"radius\": [2]}},\n"));
  EXPECT_LT(std::ranges::count(json, '\n'), 120);
  std::istringstream stream(json);
  for (std::string line; std::getline(stream, line);) EXPECT_LE(line.size(), 110U);
}

TEST(ToJson, KeepsAnyTextAsValidJson) {
  EXPECT_EQ(jsonString("a\"\\\n\x1b\xc3\xa9\xff!"), "\"a\\\"\\\\\\n\\u001b\xc3\xa9\\ufffd!\"");
}

}  // namespace
}  // namespace karat
