#include "kernel/message/json_strings.h"

#include <simdjson.h>

#include "kernel/base/byte_order_mark.h"

namespace karat {

std::vector<std::string> stringsInJson(std::string_view json, std::string_view key) {
  json = withoutByteOrderMark(json);
  simdjson::dom::parser parser;
  simdjson::dom::array entries;
  std::vector<std::string> strings;
  if (parser.parse(json.data(), json.size())[key].get(entries)) return strings;
  for (const simdjson::dom::element entry : entries) {
    if (std::string_view text; !entry.get(text)) strings.emplace_back(text);
  }
  return strings;
}

}  // namespace karat
