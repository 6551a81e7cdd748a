// `karat check`: a matrix or a folder, and its goldens -> a result in the output folder.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "karat/v1/matrix.pb.h"
#include "oracle/golden/output_folder.h"
#include "oracle/matrix/scene_renderer.h"

namespace karat {

// In results: a case counts once for each of its lanes.
struct Progress {
  size_t done = 0;
  size_t failed = 0;
  size_t total = 0;
};

struct CheckOptions {
  std::filesystem::path input;
  std::filesystem::path goldens;
  std::filesystem::path out;
  // For a folder; a matrix has its own.
  std::optional<v1::CompareOptions> compare;
  v1::ImportOptions importOptions;
  // For the scenes whose matrix gives none.
  std::optional<v1::PixelFormat> format;
  // A case runs if one of them matches its name: as a part of it or, with wildcards, as a whole.
  std::vector<std::string> filters;
  uint32_t shard = 1;
  uint32_t shardCount = 1;
  std::string variant;
  std::string platform;
  // For the scenes whose axes name no lane, or for all.
  v1::Axes::Lane lane = v1::Axes::AUTO;
  bool laneOverridesMatrix = false;
  bool prove = false;
  // Called at the start and after each result, one call at a time.
  std::function<void(const Progress&)> onProgress;
};

// A finished run. Its folder stays open, for the reports.
struct FinishedRun {
  v1::RunResult result;
  std::unique_ptr<OutputFolder> out;
};

// Bad options, a bad matrix, no case to run and a lost server are thrown, and leave an unfinished result.
FinishedRun check(const CheckOptions& options, SceneRenderer& renderer);

// Sorts the results, sets `finished` and `pass`, and stores it all.
void finish(FinishedRun& run);

}  // namespace karat
