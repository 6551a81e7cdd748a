#include "oracle/golden/vanished.h"

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/base/parallel.h"
#include "oracle/golden/paths.h"

namespace karat {

std::vector<VanishedGolden> findVanished(const GoldenFolder& goldens, const GoldenOwner& owner) {
  const std::vector<GoldenFolder::Entry> entries = goldens.list();
  const auto hasCase = [&](const GoldenFolder::Entry& entry) { return owner.names.contains(entry.name); };
  if (std::ranges::all_of(entries, hasCase)) return {};

  // Nothing for a file that cannot be read: it could be anyone's, this input's too.
  std::vector<std::optional<std::string>> owners(entries.size());
  parallelFor(entries.size(), 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      try {
        owners[i] = inspect(goldens.read(entries[i].path), WithDigest::No).label.owner;
      } catch (const Error&) {
        owners[i] = std::nullopt;
      }
    }
  });

  std::set<std::string> kin{owner.id};
  for (size_t i = 0; i < entries.size(); ++i) {
    if (!hasCase(entries[i]) || !owners[i] || kin.contains(*owners[i])) continue;
    // One matrix may well check a part of another's goldens.
    const bool otherMatrix = !owner.isFolder && !owners[i]->empty() && isPresent(goldens.root() / *owners[i]);
    if (!otherMatrix) kin.insert(*owners[i]);
  }

  std::vector<VanishedGolden> vanished;
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto& [name, path] = entries[i];
    if (hasCase(entries[i]) || (owners[i] && !kin.contains(*owners[i]))) continue;
    const bool ownVariant =
        goldens.variant().empty() || path != fmt::format("{}{}", name, extensionOfGolden(path));
    const bool prunable = owners[i] == owner.id && ownVariant;
    const char* remedy = prunable     ? "Restore the case, or delete the golden with karat approve --prune."
                         : ownVariant ? "Restore the case, or delete the golden by hand: --prune spares what "
                                        "this input did not approve."
                                      : "Restore the case, or prune the golden in a run without --variant.";
    vanished.push_back({name, path, prunable, fmt::format("No case uses the golden {}. {}", path, remedy)});
  }
  return vanished;
}

}  // namespace karat
