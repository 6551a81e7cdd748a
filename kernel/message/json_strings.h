// A look into JSON of other programs, which has no schema here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace karat {

// The strings in the array that the root object has under `key`. Any other text has none.
std::vector<std::string> stringsInJson(std::string_view json, std::string_view key);

}  // namespace karat
