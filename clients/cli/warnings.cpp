#include "clients/cli/warnings.h"

#include <fmt/format.h>

#include <algorithm>

#include "clients/cli/terminal.h"

namespace karat::cli {

void printWarnings(std::string_view source, const v1::Provenance& provenance) {
  for (const std::string& warning : provenance.warnings())
    printDiagnostic(fmt::format("warning: {}: {}", source, warning));

  constexpr int kMostListed = 8;
  const auto& missing = provenance.missing_glyphs();
  if (missing.empty()) return;
  const int listed = std::min(missing.size(), kMostListed);
  printDiagnostic(
      fmt::format("warning: {}: no font has {}{}, so boxes were drawn", source,
                  fmt::join(missing.begin(), missing.begin() + listed, ", "),
                  listed < missing.size() ? fmt::format(" and {} more", missing.size() - listed) : ""));
}

}  // namespace karat::cli
