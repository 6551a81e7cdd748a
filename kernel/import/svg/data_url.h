// The one kind of URL that the importer reads: that which holds its own content.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace karat::svg {

bool isDataUrl(std::string_view url);

// Nothing if it is no such URL, or is damaged.
std::optional<std::string> readDataUrl(std::string_view url);

std::string percentDecoded(std::string_view text);

}  // namespace karat::svg
