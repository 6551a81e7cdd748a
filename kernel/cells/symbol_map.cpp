#include "kernel/cells/symbol_map.h"

#include <simdjson.h>

#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"
#include "kernel/base/printable.h"

namespace karat {
namespace {

constexpr uint64_t kLargestLayer = 16'384;
constexpr uint64_t kMostLayerFiles = 256;

uint32_t wholeNumber(const simdjson::dom::object& root, std::string_view key, uint64_t most) {
  uint64_t value = 0;
  if (root[key].get(value) || value < 1 || value > most)
    fail(ErrorCode::BadInput, "{}: must be a whole number from 1 to {}", key, most);
  return static_cast<uint32_t>(value);
}

// Nothing if any mip is of no use.
std::optional<std::array<SymbolMap::Mip, 3>> readMips(simdjson::dom::element entry, const SymbolMap& map) {
  // Its size in units, and then a layer, x, y, width and height for each mip.
  std::array<int32_t, 17> numbers{};
  simdjson::dom::array list;
  if (entry.get(list) || list.size() < numbers.size()) return std::nullopt;
  auto next = list.begin();
  for (int32_t& number : numbers) {
    uint64_t value = 0;
    if ((*next).get(value) || value > kLargestLayer) return std::nullopt;
    number = static_cast<int32_t>(value);
    ++next;
  }
  std::array<SymbolMap::Mip, 3> mips{};
  for (size_t level = 0; level < mips.size(); ++level) {
    const int32_t* const at = &numbers[2 + 5 * level];
    const PixelRect part{at[1], at[2], at[1] + at[3], at[2] + at[4]};
    if (at[0] >= std::ssize(map.layerFiles) || part.empty() ||
        std::max(part.right, part.bottom) > static_cast<int32_t>(map.layerSize)) {
      return std::nullopt;
    }
    mips[level] = {static_cast<uint32_t>(at[0]), part};
  }
  return mips;
}

}  // namespace

SymbolMap readSymbolMap(std::string_view json) {
  json = withoutByteOrderMark(json);
  simdjson::dom::parser parser;
  simdjson::dom::object root;
  if (const simdjson::error_code error = parser.parse(json.data(), json.size()).get(root))
    fail(ErrorCode::BadInput, "is not a JSON object: {}", simdjson::error_message(error));
  if (uint64_t version = 0; root["version"].get(version) || version != 2)
    fail(ErrorCode::BadInput, "version: must be 2");

  SymbolMap map;
  map.layerSize = wholeNumber(root, "layer_size", kLargestLayer);
  if (const auto unit = root["cell_pixel_size"];
      !unit.error() && (unit.get(map.unit) || map.unit < 1 || map.unit > kLargestLayer)) {
    fail(ErrorCode::BadInput, "cell_pixel_size: must be a number from 1 to {}", kLargestLayer);
  }
  simdjson::dom::array files;
  if (root["layer_files"].get(files) || files.size() != wholeNumber(root, "layer_count", kMostLayerFiles))
    fail(ErrorCode::BadInput, "layer_files: must list layer_count paths");
  for (const simdjson::dom::element file : files) {
    std::string_view path;
    if (file.get(path)) fail(ErrorCode::BadInput, "layer_files: must hold only strings");
    map.layerFiles.emplace_back(path);
  }

  simdjson::dom::object symbols;
  if (root["symbols"].get(symbols)) fail(ErrorCode::BadInput, "symbols: must be an object");
  map.symbols.reserve(symbols.size());
  for (const simdjson::dom::key_value_pair entry : symbols) {
    const auto mips = readMips(entry.value, map);
    if (!mips) {
      fail(ErrorCode::BadInput,
           "symbols[\"{}\"]: must be 17 whole numbers, which place three mips in the layers",
           printable(entry.key.substr(0, 64)));
    }
    map.symbols.emplace(entry.key, *mips);
  }
  return map;
}

}  // namespace karat
