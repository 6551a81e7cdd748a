#include "kernel/message/text_value.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/stubs/strutil.h>

#include <charconv>
#include <cmath>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/base/error.h"

namespace karat {
namespace {

template <typename Number>
bool readsWholly(const std::string& text, Number& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end;
}

}  // namespace

std::string lowerCased(std::string text) {
  google::protobuf::LowerString(&text);
  return text;
}

void parseValue(const std::string& text, std::string& value) { value = text; }

void parseValue(const std::string& text, std::filesystem::path& value) {
  if (text.empty()) fail(ErrorCode::BadInput, "the path is empty");
  value = text;
}

void parseValue(const std::string& text, uint32_t& value) {
  if (!readsWholly(text, value)) {
    fail(ErrorCode::BadInput, "\"{}\" is not a whole number from 0 to {}", text, UINT32_MAX);
  }
}

void parseValue(const std::string& text, double& value) {
  if (!readsWholly(text, value) || !std::isfinite(value)) {
    fail(ErrorCode::BadInput, "\"{}\" is not a finite number", text);
  }
}

int parseEnumName(const std::string& text, const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int index = 0; index < type.value_count(); ++index) {
    names.push_back(lowerCased(type.value(index)->name()));
    if (names.back() == lowerCased(text)) return type.value(index)->number();
  }
  fail(ErrorCode::BadInput, "\"{}\" is not one of {}", text, fmt::join(names, ", "));
}

void parseFitBox(const std::string& text, v1::View& view) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos) fail(ErrorCode::BadInput, "\"{}\" is not WxH, as in 640x360", text);
  view.set_fit_width(parsed<uint32_t>(text.substr(0, cross)));
  view.set_fit_height(parsed<uint32_t>(text.substr(cross + 1)));
  if (view.fit_width() == 0 || view.fit_height() == 0)
    fail(ErrorCode::BadInput, "each side must be at least 1");
}

}  // namespace karat
