#include "oracle/matrix/merge.h"

#include <algorithm>
#include <map>

#include "oracle/golden/golden_folder.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

namespace fs = std::filesystem;

struct ShardOutput {
  fs::path folder;
  v1::RunResult result;
};

struct PlacedShard {
  const fs::path* folder;
  const v1::Shard* shard;
};

[[noreturn]] void refuseMismatch(const fs::path& a, const fs::path& b, std::string_view difference) {
  fail(ErrorCode::BadInput, "{} and {} do not belong together: {}", a.string(), b.string(), difference);
}

void requireOneRun(const std::vector<ShardOutput>& outputs) {
  const ShardOutput& first = outputs.front();
  std::map<uint32_t, const fs::path*> revisions;
  for (const auto& [folder, result] : outputs) {
    if (!result.finished() || result.shards().empty())
      fail(ErrorCode::BadInput, "{}: this shard did not finish", folder.string());
    if (result.input() != first.result.input() && result.owner() != first.result.owner() &&
        result.shards(0).plan_fingerprint() != first.result.shards(0).plan_fingerprint()) {
      refuseMismatch(first.folder, folder, "their inputs differ");
    }
    if (!std::ranges::equal(result.filters(), first.result.filters()))
      refuseMismatch(first.folder, folder, "their filters differ");
    if (result.proved() != first.result.proved())
      refuseMismatch(first.folder, folder, "only one ran with --prove");
    for (const v1::CaseResult& one : result.cases()) {
      if (one.pixel_revision() != 0) revisions.emplace(one.pixel_revision(), &folder);
    }
  }
  if (revisions.size() > 1)
    refuseMismatch(*revisions.begin()->second, *revisions.rbegin()->second, "their pixel revisions differ");
}

void requireEachShardOnce(const std::vector<ShardOutput>& outputs) {
  std::map<std::string, std::map<uint32_t, PlacedShard>> platforms;
  // Variants have goldens of their own, and may have cases of their own.
  std::map<std::string, PlacedShard> firstOfVariant;
  for (const auto& [folder, result] : outputs) {
    for (const v1::Shard& shard : result.shards()) {
      const PlacedShard placed{&folder, &shard};
      const PlacedShard peer = firstOfVariant.emplace(shard.variant(), placed).first->second;
      if (peer.shard->plan_fingerprint() != shard.plan_fingerprint()) {
        refuseMismatch(*peer.folder, folder, "their cases, scenes, tolerances or goldens differ");
      }
      auto& siblings = platforms[shard.platform()];
      const PlacedShard sibling = siblings.empty() ? placed : siblings.begin()->second;
      if (sibling.shard->count() != shard.count())
        refuseMismatch(*sibling.folder, folder, "their shard counts differ");
      if (sibling.shard->variant() != shard.variant())
        refuseMismatch(*sibling.folder, folder, "their variants differ");
      if (const auto [earlier, fresh] = siblings.emplace(shard.index(), placed); !fresh) {
        fail(ErrorCode::BadInput,
             "shard {}/{} of {} is repeated, in {} and {}; if they ran on different platforms, name those "
             "with --platform",
             shard.index(), shard.count(), shard.platform(), earlier->second.folder->string(),
             folder.string());
      }
    }
  }
  for (const auto& [platform, shards] : platforms) {
    const uint32_t count = shards.begin()->second.shard->count();
    for (uint32_t index = 1; index <= count; ++index) {
      if (!shards.contains(index))
        fail(ErrorCode::BadInput, "shard {}/{} of {} is missing", index, count, platform);
    }
  }
}

// Each shard's pictures get a folder of their own, since platforms share names.
void takePicture(std::string& path, const ShardOutput& from, size_t number, OutputFolder& out) {
  if (path.empty()) return;
  const std::string bytes = readOutputFile(from.folder, path);
  path = fmt::format("{}/{}/{}", kPicturesFolder, number, path.substr(path.find('/') + 1));
  out.write(path, bytes);
}

}  // namespace

FinishedRun merge(const std::vector<fs::path>& folders, const fs::path& out) {
  if (folders.empty()) fail(ErrorCode::BadInput, "name the shards' output folders");
  for (const fs::path& folder : folders) {
    if (resolved(folder) == resolved(out)) {
      fail(ErrorCode::BadInput, "{} is one of the shards; merge into another --out", out.string());
    }
  }
  FinishedRun run{{}, std::make_unique<OutputFolder>(out)};
  std::vector<ShardOutput> outputs;
  outputs.reserve(folders.size());
  for (const fs::path& folder : folders) outputs.push_back({folder, readRunResult(folder)});
  requireOneRun(outputs);
  requireEachShardOnce(outputs);

  const v1::RunResult& first = outputs.front().result;
  run.result.set_input(first.input());
  run.result.set_goldens(first.goldens());
  run.result.set_owner(first.owner());
  *run.result.mutable_filters() = first.filters();
  run.result.set_proved(first.proved());
  if (const auto goldens = goldenFolderIfUnmoved(first, folders.front()))
    recordGoldenFolder(run.result, *goldens, out);
  for (size_t i = 0; i < outputs.size(); ++i) {
    v1::RunResult& result = outputs[i].result;
    run.result.mutable_shards()->MergeFrom(result.shards());
    run.result.set_duration_ms(std::max(run.result.duration_ms(), result.duration_ms()));
    for (v1::CaseResult& one : *result.mutable_cases()) {
      for (std::string* path :
           {one.mutable_expected_picture(), one.mutable_actual_picture(), one.mutable_diff_picture(),
            one.mutable_expected_exr(), one.mutable_actual_exr()}) {
        takePicture(*path, outputs[i], i + 1, *run.out);
      }
      *run.result.add_cases() = std::move(one);
    }
  }
  finish(run);
  return run;
}

}  // namespace karat
