#include "oracle/matrix/provenance_change.h"

#include <fmt/format.h>

#include <map>

#include "kernel/message/write.h"

namespace karat {
namespace {

using ByName = std::map<std::string, std::string>;

ByName fontHashesOf(const v1::Provenance& provenance) {
  ByName hashes;
  for (const v1::Provenance::Font& font : provenance.fonts()) hashes[font.name()] = font.sha256();
  return hashes;
}

}  // namespace

std::vector<std::string> describeProvenanceChange(const v1::Provenance& golden,
                                                  const v1::Provenance& actual) {
  std::vector<std::string> sentences;
  const ByName before = fontHashesOf(golden);
  const ByName now = fontHashesOf(actual);
  for (const auto& [name, hash] : before) {
    if (!now.contains(name)) {
      sentences.push_back(
          fmt::format("The golden used the font {}, and this picture does not.", jsonString(name)));
    } else if (now.at(name) != hash) {
      sentences.push_back(
          fmt::format("The font {} differs: its SHA-256 began {:.12} for the golden, and now begins {:.12}.",
                      jsonString(name), hash, now.at(name)));
    }
  }
  for (const auto& [name, hash] : now) {
    if (!before.empty() && !before.contains(name)) {
      sentences.push_back(
          fmt::format("This picture uses the font {}, and the golden did not.", jsonString(name)));
    }
  }
  for (const auto& [name, version] : ByName(golden.libraries().begin(), golden.libraries().end())) {
    const auto used = actual.libraries().find(name);
    if (used == actual.libraries().end() || used->second == version) continue;
    sentences.push_back(
        fmt::format("The golden was made with {} {} and this picture with {}, which may be the cause.", name,
                    version, used->second));
  }
  return sentences;
}

}  // namespace karat
