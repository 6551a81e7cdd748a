// The HTML report: one page that holds its own style, scripts and data, and shows the pictures beside it.
#pragma once

#include <string>
#include <string_view>

#include "karat/v1/matrix.pb.h"
#include "oracle/golden/output_folder.h"

namespace karat {

// `members` is more of the data that page/model.js reads, as in "review": {...}.
std::string reportPage(const v1::RunResult& result, std::string_view members);

// The page, and for each expected and actual picture a script through which the page can read its bytes.
void writeOfflinePage(const v1::RunResult& result, OutputFolder& folder);

}  // namespace karat
