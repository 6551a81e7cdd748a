// A matrix file, or a folder -> the list of cases, each with its name and all that judges it. A folder is
// the matrix whose one case is the glob "**".
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "karat/v1/matrix.pb.h"

namespace karat {

inline constexpr size_t kMostCases = 1'000'000;

struct CaseSource {
  std::filesystem::path path;  // empty for a scene that stands in the matrix
  std::string label;           // as the matrix would name it
  bool isImage = false;
  // Its entry in the matrix, with the tolerances that apply in `compare`, and their mask read.
  std::shared_ptr<const v1::Case> rules;
  std::shared_ptr<const v1::ImportOptions> sharedImportOptions;

  const v1::ImportOptions& importOptions() const {
    return rules->has_import_options() ? rules->import_options() : *sharedImportOptions;
  }
  bool hasGolden() const { return !rules->has_golden() || rules->golden(); }
};

struct PlannedCase {
  std::string name;
  std::string baseName;
  v1::CaseResult::Coordinates coordinates;
  std::shared_ptr<const CaseSource> source;
  v1::View view;
  std::shared_ptr<const v1::Theme> theme;
  std::vector<v1::Axes::Lane> lanes;  // empty leaves the choice to the run
};

// In the order given, and so with the cases of one source together. `compare` is for a folder. No case at
// all, two with one name, or a file that is also a golden is a BadInput error. `importOptions` are
// laid over the matrix's.
std::vector<PlannedCase> planCases(const std::filesystem::path& input, const std::filesystem::path& goldens,
                                   const std::optional<v1::CompareOptions>& compare = {},
                                   const v1::ImportOptions& importOptions = {});

}  // namespace karat
