// The output folders of shards, from one platform or several -> one, as if a single check had written it.
#pragma once

#include <filesystem>
#include <vector>

#include "oracle/matrix/check.h"

namespace karat {

// Every platform's results are kept. A missing, repeated, unfinished or mismatched shard is a BadInput error.
FinishedRun merge(const std::vector<std::filesystem::path>& folders, const std::filesystem::path& out);

}  // namespace karat
