// Finds the goldens whose cases are gone. Several inputs may share a golden folder, so each golden records
// which one approved it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "oracle/golden/golden_folder.h"

namespace karat {

struct GoldenOwner {
  std::string id;  // the input's path from the golden folder
  bool isFolder = false;
  std::set<std::string> names;  // of all its cases that have goldens
};

struct VanishedGolden {
  std::string name;
  std::string path;
  bool prunable = false;
  std::string message;
};

// Missing one would be a false pass, and deleting a wrong one would lose it. So a golden is reported if it
// has the same owner as any golden that the input's cases use, which sees through a renamed input and covers
// goldens placed by hand. It is prunable only if it names this very input, and is the variant's own.
std::vector<VanishedGolden> findVanished(const GoldenFolder& goldens, const GoldenOwner& owner);

}  // namespace karat
