#include "clients/client/asset_offer.h"

#include <algorithm>
#include <set>
#include <utility>

#include "kernel/asset/sha256.h"

namespace karat {
namespace {

// A smaller asset travels in less time than a second round trip takes.
constexpr size_t kSmallestWithheld = size_t{32} << 10;

}  // namespace

AssetOffer::AssetOffer(v1::Scene& scene) {
  size_t saved = 0;
  for (const auto& [name, asset] : scene.assets()) {
    if (asset.data().size() >= kSmallestWithheld) saved += asset.data().size();
  }
  // A miss sends the rest of the scene twice, so that must not be much the larger part.
  if (saved == 0 || saved < scene.ByteSizeLong() / 4) return;

  for (auto& [name, asset] : *scene.mutable_assets()) {
    if (asset.data().size() < kSmallestWithheld) continue;
    withheld_.push_back({name, sha256Of(asset.data()), std::move(*asset.mutable_data())});
    asset.set_sha256(withheld_.back().sha256);
  }
}

bool AssetOffer::amend(const Error& failure, v1::Scene& scene) {
  if (failure.code() != ErrorCode::MissingAsset || withheld_.empty()) return false;
  const std::string_view message = failure.what();
  const auto isAskedFor = [&](const Withheld& asset) {
    return message.find(asset.sha256) != std::string_view::npos;
  };
  // A long list is cut short.
  const bool all = std::exchange(amended_, true) || message.ends_with("...") ||
                   std::ranges::none_of(withheld_, isAskedFor);

  // The server resolves a hash against the same request's bytes, so twins are sent once.
  std::set<std::string> restored;
  std::vector<Withheld> kept;
  for (Withheld& asset : withheld_) {
    if (!all && !isAskedFor(asset)) {
      kept.push_back(std::move(asset));
    } else if (restored.insert(asset.sha256).second) {
      (*scene.mutable_assets())[asset.name].set_data(std::move(asset.bytes));
    }
  }
  withheld_ = std::move(kept);
  return true;
}

}  // namespace karat
