#include "oracle/matrix/check.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <tuple>

#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/message/write.h"
#include "oracle/golden/paths.h"
#include "oracle/golden/vanished.h"
#include "oracle/matrix/evidence.h"
#include "oracle/matrix/runner.h"
#include "oracle/matrix/verdict.h"

namespace karat {
namespace {

namespace fs = std::filesystem;

std::string platformOf(const CheckOptions& options) {
  if (!options.platform.empty()) return options.platform;
  if (!options.variant.empty()) return options.variant;
  utsname system{};
  uname(&system);
  system.sysname[0] = static_cast<char>(std::tolower(system.sysname[0]));
  return fmt::format("{}-{}", system.sysname, system.machine);
}

bool passesFilters(const std::string& name, const std::vector<std::string>& filters) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return name.find(filter) != std::string::npos || fnmatch(filter.c_str(), name.c_str(), 0) == 0;
         });
}

// Tells whether two shards ran on the same checkout. Pictures from elsewhere are left out, since each machine
// makes its own, and goldens count by their sizes, so that no shard has to read them all.
std::string fingerprintOf(const std::vector<const PlannedCase*>& cases, const GoldenFolder& goldens) {
  std::vector<std::string> parts(cases.size());
  parallelFor(cases.size(), 64, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const PlannedCase& planned = *cases[i];
      const CaseSource& source = *planned.source;
      std::error_code missing;
      parts[i] =
          fmt::format("{} {} {}", planned.name,
                      fs::file_size(goldens.root() /
                                        goldens.pathInUse(planned.name, goldens.extensionInUse(planned.name)),
                                    missing),
                      fmt::join(planned.lanes, ","));
      if (planned.theme) parts[i] += toBinary(*planned.theme);
      if (i == 0 || cases[i - 1]->source->rules != source.rules)
        parts[i] += fingerprint(toBinary(*source.rules));
      if ((i == 0 || cases[i - 1]->source != planned.source) && !source.isImage &&
          fs::is_regular_file(source.path, missing)) {
        parts[i] += fingerprint(readFile(source.path));
      }
    }
  });
  return fingerprint(fmt::format("{}", fmt::join(parts, "\n")));
}

void reportVanished(const std::vector<PlannedCase>& plan, const CheckOptions& options,
                    const GoldenFolder& goldens, FinishedRun& run) {
  GoldenOwner owner{run.result.owner(), fs::is_directory(options.input)};
  for (const PlannedCase& planned : plan) {
    if (planned.source->hasGolden()) owner.names.insert(planned.name);
  }
  for (const VanishedGolden& vanished : findVanished(goldens, owner)) {
    const Golden golden = goldens.read(vanished.path);
    v1::CaseResult& result = *run.result.add_cases();
    result.set_name(vanished.name);
    result.set_base_name(vanished.name);
    addFailure(result, v1::CaseResult::VANISHED, vanished.message);
    *result.mutable_golden() = golden.state;
    result.mutable_golden()->set_prunable(vanished.prunable);
    const StoredPicture stored =
        storePicture(*run.out, "vanished", fs::path(vanished.path).replace_extension(), golden.bytes);
    result.set_expected_picture(stored.png);
    result.set_expected_exr(stored.original);
  }
}

FinishedRun startRun(const CheckOptions& options) {
  requireGoldensApartFromOutput(options.goldens, options.out);
  const fs::path input = resolved(options.input);
  if (input == resolved(options.out) || isWithin(input, resolved(options.out / kPicturesFolder))) {
    fail(ErrorCode::BadInput, "{}: the input cannot lie among a check's output; choose another --out",
         options.input.string());
  }
  // Before anything else can fail, so that an earlier green result never stands for this run.
  FinishedRun run{{}, std::make_unique<OutputFolder>(options.out)};
  run.result.set_input(pathFrom(".", options.input));
  run.result.set_goldens(pathFrom(".", options.goldens));
  run.result.set_owner(pathFrom(options.goldens, options.input));
  recordGoldenFolder(run.result, options.goldens, options.out);
  run.result.mutable_filters()->Add(options.filters.begin(), options.filters.end());
  run.result.set_proved(options.prove);
  v1::Shard& shard = *run.result.add_shards();
  shard.set_index(options.shard);
  shard.set_count(options.shardCount);
  shard.set_platform(platformOf(options));
  shard.set_variant(options.variant);
  run.out->writeResult(run.result);
  return run;
}

}  // namespace

FinishedRun check(const CheckOptions& options, SceneRenderer& renderer) {
  const auto started = std::chrono::steady_clock::now();
  FinishedRun run = startRun(options);
  if (options.shard < 1 || options.shard > options.shardCount) {
    fail(ErrorCode::BadInput, "--shard: there is no shard {} of {}; they count from 1", options.shard,
         options.shardCount);
  }
  if (isPresent(options.goldens) && !fs::is_directory(options.goldens)) {
    fail(ErrorCode::BadInput, "{}: --goldens must be a folder", options.goldens.string());
  }
  const GoldenFolder goldens(options.goldens, options.variant);
  const std::vector<PlannedCase> plan =
      planCases(options.input, options.goldens, options.compare, options.importOptions);

  std::vector<const PlannedCase*> chosen;
  for (const PlannedCase& planned : plan) {
    if (passesFilters(planned.name, options.filters)) chosen.push_back(&planned);
  }
  for (const std::string& filter : options.filters) {
    if (std::ranges::none_of(
            chosen, [&](const PlannedCase* planned) { return passesFilters(planned->name, {filter}); })) {
      fail(ErrorCode::BadInput, "--filter: \"{}\" matches none of the {} cases", filter, plan.size());
    }
  }
  run.result.mutable_shards(0)->set_plan_fingerprint(fingerprintOf(chosen, goldens));

  // Dealt out in turn, so that neighbours, which tend to cost alike, go to different shards.
  std::vector<const PlannedCase*> dealt;
  for (size_t i = options.shard - 1; i < chosen.size(); i += options.shardCount) dealt.push_back(chosen[i]);
  for (v1::CaseResult& result : runCases(dealt, options, goldens, renderer, *run.out))
    *run.result.add_cases() = std::move(result);
  if (options.filters.empty() && options.shard == 1) reportVanished(plan, options, goldens, run);

  for (v1::CaseResult& result : *run.result.mutable_cases()) {
    result.set_platform(run.result.shards(0).platform());
    result.set_variant(options.variant);
  }
  const auto micros =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - started);
  run.result.set_duration_ms(static_cast<double>(micros.count()) / 1000);
  finish(run);
  return run;
}

void finish(FinishedRun& run) {
  auto& cases = *run.result.mutable_cases();
  std::stable_sort(cases.pointer_begin(), cases.pointer_end(),
                   [](const v1::CaseResult* a, const v1::CaseResult* b) {
                     return std::forward_as_tuple(a->name(), a->platform(), a->lane()) <
                            std::forward_as_tuple(b->name(), b->platform(), b->lane());
                   });
  run.result.set_finished(true);
  run.result.set_pass(std::ranges::count(cases, v1::CaseResult::PASSED, &v1::CaseResult::status) ==
                      cases.size());
  run.out->writeResult(run.result);
}

}  // namespace karat
