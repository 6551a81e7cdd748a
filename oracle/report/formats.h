// The reports that are one piece of text each. `out` is the output folder as the user named it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "karat/v1/matrix.pb.h"

namespace karat {

std::string junitXml(const v1::RunResult& result, const std::filesystem::path& out);

// Short enough for a comment on a pull request, however many cases failed.
std::string markdownReport(const v1::RunResult& result, const std::filesystem::path& out);

// One line: a JSON array with a row for each result, and one for each lane outcome that occurred.
std::string nornirRows(const v1::RunResult& result, std::string_view repository);

}  // namespace karat
