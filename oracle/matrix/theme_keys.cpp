#include "oracle/matrix/theme_keys.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "kernel/base/error.h"
#include "kernel/message/write.h"
#include "oracle/matrix/scene_cache.h"

namespace karat {
namespace {

struct KeySearch {
  std::string theme;
  std::string firstScene;
  std::set<std::string> missing;
  std::set<std::string> offered;
};

void searchPalette(KeySearch& search, SceneCache& scenes, const PlannedCase& planned) {
  try {
    const auto scene = scenes.sceneOf({.source = planned.source});
    for (const auto& [key, colour] : scene->palette()) {
      search.missing.erase(key);
      search.offered.insert(key);
    }
  } catch (const Error&) {
    // It may be the scene that has them, and its own case will report the error.
    search.missing.clear();
  }
}

}  // namespace

void requireThemeKeysInPalettes(std::span<const PlannedCase> cases) {
  SceneCache scenes(1);
  std::vector<KeySearch> searches;
  // By the matrix's entry that gives the theme, or null for the matrix's own axes, and by the theme's name.
  std::map<std::pair<const v1::Case*, std::string_view>, size_t> indexOf;
  for (const PlannedCase& planned : cases) {
    if (!planned.theme) continue;
    const v1::Case& rules = *planned.source->rules;
    const auto [entry, fresh] = indexOf.try_emplace(
        {rules.axes().theme().empty() ? nullptr : &rules, planned.theme->name()}, searches.size());
    if (fresh) {
      searches.push_back({planned.theme->name(), planned.source->label});
      for (const auto& [key, colour] : planned.theme->palette()) searches.back().missing.insert(key);
    }
    if (KeySearch& search = searches[entry->second]; !search.missing.empty())
      searchPalette(search, scenes, planned);
  }

  for (const auto& [theme, firstScene, missing, offered] : searches) {
    if (missing.empty()) continue;
    fail(ErrorCode::BadInput,
         "theme {}: palette[{}]: neither {} nor any other scene with this theme has that name in its "
         "palette{}",
         jsonString(theme), jsonString(*missing.begin()), firstScene,
         offered.empty() ? "" : fmt::format("; they have {}", fmt::join(offered, ", ")));
  }
}

}  // namespace karat
