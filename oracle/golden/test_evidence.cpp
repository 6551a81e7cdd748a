#include "oracle/golden/test_evidence.h"

#include <utility>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "oracle/golden/golden_folder.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

constexpr std::string_view kActualFolder = "actual";
constexpr std::string_view kExpectedFolder = "expected";
constexpr std::string_view kDiffFolder = "diff";

}  // namespace

TestEvidence::TestEvidence(std::filesystem::path root, const std::filesystem::path& goldens)
    : root_(std::move(root)) {
  if (isWithin(resolved(goldens), resolved(root_)) || isWithin(resolved(root_), resolved(goldens))) {
    fail(ErrorCode::BadInput, "the goldens in {} and the tests' output in {} must lie apart",
         goldens.string(), root_.string());
  }
}

std::filesystem::path TestEvidence::actualFolder() const { return root_ / kActualFolder; }

std::filesystem::path TestEvidence::fileOf(std::string_view kind, const std::string& name,
                                           std::string_view extension) const {
  return pathInside(root_, fmt::format("{}/{}{}", kind, name, extension));
}

void TestEvidence::leave(const std::string& name, std::string_view actual, std::string_view expected,
                         std::string_view diff) const {
  forget(name);
  for (const auto& [kind, png] :
       {std::pair{kExpectedFolder, expected}, {kDiffFolder, diff}, {kActualFolder, actual}}) {
    if (png.empty()) continue;
    const std::filesystem::path file = fileOf(kind, name, kPngGolden);
    makeFolder(file.parent_path());
    writeFile(file, png);
  }
}

// Empty folders stay, since another process may be about to write in them.
void TestEvidence::forget(const std::string& name) const {
  for (const std::string_view kind : {kActualFolder, kExpectedFolder, kDiffFolder}) {
    std::error_code missing;
    std::filesystem::remove(fileOf(kind, name, kPngGolden), missing);
  }
}

std::string TestEvidence::goldenFingerprint(const std::string& name, std::string_view extension) const {
  const std::filesystem::path file = fileOf(kExpectedFolder, name, extension);
  return isPresent(file) ? fingerprint(readFile(file)) : "";
}

}  // namespace karat
