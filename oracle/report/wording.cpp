#include "oracle/report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "kernel/base/printable.h"
#include "oracle/golden/output_folder.h"

namespace karat {
namespace {

using Result = v1::CaseResult;

struct StatusWording {
  Result::Status status;
  std::string_view one;
  std::string_view several;
};

// The gravest first. A status that this release does not know counts as the first.
constexpr std::array<StatusWording, 7> kStatusWordings{{
    {Result::ERROR, "error", "errors"},
    {Result::FAILED_EXPECTATION, "failed expectation", "failed expectations"},
    {Result::DIFFERENT, "different", "different"},
    {Result::CANNOT_FAIL, "cannot fail", "cannot fail"},
    {Result::MISSING_GOLDEN, "missing golden", "missing goldens"},
    {Result::VANISHED, "vanished", "vanished"},
    {Result::PASSED, "passed", "passed"},
}};

size_t rankOf(Result::Status status) {
  const auto* found = std::ranges::find(kStatusWordings, status, &StatusWording::status);
  return found == kStatusWordings.end() ? 0 : found - kStatusWordings.begin();
}

std::string describeBlame(const v1::Blame& blame) {
  if (blame.items().empty()) return "only the background";
  constexpr int kMostItems = 3;
  const int shown = std::min(blame.items_size(), kMostItems);
  std::vector<std::string> items;
  for (int i = 0; i < shown; ++i) {
    const v1::Blame::Item& item = blame.items(i);
    std::string path = fmt::format("layers[{}].items[{}]", item.layer(), item.item());
    for (const uint32_t index : item.within_groups()) path += fmt::format(".group.items[{}]", index);
    items.push_back(fmt::format("{} ({}{})", path, item.kind(),
                                item.layer_name().empty() ? "" : " in \"" + item.layer_name() + '"'));
  }
  const uint64_t more = uint64_t{blame.more_items()} + (blame.items_size() - shown);
  return fmt::format("{}{}", fmt::join(items, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

void explainRegions(const Result& result, std::vector<std::string>& lines) {
  constexpr int kMostRegions = 3;
  const v1::CompareReport& comparison = result.comparison();
  // The comparison's own message says where a lone region is.
  if (comparison.pass() || (comparison.region_count() == 1 && result.blame().empty())) return;
  const int shown = std::min(comparison.regions_size(), kMostRegions);
  for (int i = 0; i < shown; ++i) {
    const v1::CompareReport::Region& region = comparison.regions(i);
    lines.push_back(fmt::format("{} px in {}x{} at ({}, {}){}", region.pixels(), region.width(),
                                region.height(), region.x(), region.y(),
                                i < result.blame_size() ? ": " + describeBlame(result.blame(i)) : ""));
  }
  if (const int64_t more = int64_t{comparison.region_count()} - shown; shown > 0 && more > 0) {
    lines.push_back(fmt::format("and {} smaller region{}", more, more == 1 ? "" : "s"));
  }
}

bool wasMissed(const v1::InjectedFault& fault) { return fault.outcome() == v1::InjectedFault::MISSED; }

void explainMissedFaults(const Result& result, std::vector<std::string>& lines) {
  constexpr size_t kMostFaults = 6;
  std::vector<std::string_view> missed;
  for (const v1::InjectedFault& fault : result.faults()) {
    if (wasMissed(fault)) missed.push_back(fault.description());
  }
  if (missed.empty()) return;
  const size_t more = missed.size() - std::min(missed.size(), kMostFaults);
  missed.resize(missed.size() - more);
  lines.push_back(fmt::format("would still pass with: {}{}", fmt::join(missed, "; "),
                              more > 0 ? fmt::format("; and {} more", more) : ""));
}

bool saysTheSame(const Finding& finding, const Result& result) {
  const Result& first = *finding.result;
  return first.name() == result.name() && first.status() == result.status() &&
         first.digest() == result.digest() && finding.lines == explain(result);
}

// The names that `approve` will take, as far as the result tells: every lane and platform drew the same.
struct Approvable {
  std::set<std::string_view> plain;
  std::set<std::string_view> blank;
  bool vanished = false;
};

Approvable approvableIn(const v1::RunResult& run) {
  Approvable found;
  std::map<std::pair<std::string_view, std::string_view>, const Result*> firstOfGolden;
  std::set<std::string_view> refused;
  for (const Result& result : run.cases()) {
    found.vanished = found.vanished || (result.status() == Result::VANISHED && result.golden().prunable());
    const Result& first =
        *firstOfGolden.try_emplace({result.name(), result.variant()}, &result).first->second;
    const bool changed = result.status() == Result::DIFFERENT || result.status() == Result::MISSING_GOLDEN;
    if (changed) (result.blank() ? found.blank : found.plain).insert(result.name());
    if (first.status() != result.status() || (changed && first.digest() != result.digest())) {
      refused.insert(result.name());
    }
  }
  for (const std::string_view name : refused) {
    found.plain.erase(name);
    found.blank.erase(name);
  }
  return found;
}

std::string namesOrAll(const std::set<std::string_view>& names) {
  constexpr size_t kMostNames = 5;
  if (names.size() > kMostNames) return " --all";
  const bool looksLikeOption =
      std::ranges::any_of(names, [](std::string_view name) { return name.starts_with('-'); });
  std::string words = looksLikeOption ? " --" : "";
  for (const std::string_view name : names) words += fmt::format(" {}", shellWord(name));
  return words;
}

}  // namespace

std::string_view statusName(Result::Status status) { return kStatusWordings[rankOf(status)].one; }

std::optional<std::string> problemWithRun(const v1::RunResult& result) {
  if (!result.finished()) return "the check did not finish";
  const auto passed = [](const Result& each) { return each.status() == Result::PASSED; };
  if (!result.pass() && std::ranges::all_of(result.cases(), passed))
    return "the run failed, though no case did";
  return std::nullopt;
}

std::string tallyOf(const v1::RunResult& result) {
  std::array<size_t, kStatusWordings.size()> counts{};
  for (const Result& each : result.cases()) ++counts[rankOf(each.status())];
  std::vector<std::string> parts;
  for (size_t rank = 0; rank < counts.size(); ++rank) {
    const StatusWording& wording = kStatusWordings[rank];
    if (counts[rank] == 0 && wording.status != Result::PASSED) continue;
    parts.push_back(fmt::format("{} {}", counts[rank], counts[rank] == 1 ? wording.one : wording.several));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

ResultLabels::ResultLabels(const v1::RunResult& result) {
  for (int i = 1; i < result.cases_size(); ++i) {
    const Result& before = result.cases(i - 1);
    const Result& each = result.cases(i);
    lanesVary_ = lanesVary_ || (each.name() == before.name() && each.lane() != before.lane());
    platformsVary_ = platformsVary_ || each.platform() != before.platform();
  }
}

std::string ResultLabels::place(const Result& result) const {
  std::vector<std::string> parts;
  if (lanesVary_ && result.lane() != v1::Axes::AUTO)
    parts.emplace_back(result.lane() == v1::Axes::CPU ? "cpu" : "gpu");
  if (platformsVary_) parts.push_back(printable(result.platform()));
  return fmt::format("{}", fmt::join(parts, " on "));
}

std::string ResultLabels::title(const Result& result) const {
  const std::string where = place(result);
  return printable(result.name()) + (where.empty() ? "" : " [" + where + "]");
}

std::vector<std::string> explain(const Result& result) {
  std::vector<std::string> lines(result.messages().begin(), result.messages().end());
  explainRegions(result, lines);
  explainMissedFaults(result, lines);
  for (std::string& line : lines) line = printable(line);
  return lines;
}

Findings findingsOf(const v1::RunResult& result, size_t most) {
  std::vector<const Result*> notable;
  for (const Result& each : result.cases()) {
    if (each.status() != Result::PASSED || std::ranges::any_of(each.faults(), wasMissed))
      notable.push_back(&each);
  }
  std::ranges::stable_sort(notable, {}, [](const Result* each) { return rankOf(each->status()); });

  const ResultLabels labels(result);
  Findings findings;
  // When not all fit, one scene on many axes must not crowd out the others.
  const size_t mostOfOneCase = notable.size() > most ? 2 : most;
  std::map<std::string_view, size_t> listedOfCase;
  for (const Result* each : notable) {
    if (!findings.listed.empty() && saysTheSame(findings.listed.back(), *each)) {
      std::string& places = findings.listed.back().places;
      const std::string place = labels.place(*each);
      places += fmt::format("{}{}", places.empty() || place.empty() ? "" : ", ", place);
      continue;
    }
    const std::string& name = each->base_name().empty() ? each->name() : each->base_name();
    if (findings.listed.size() < most && listedOfCase[name]++ < mostOfOneCase) {
      findings.listed.push_back({each, labels.place(*each), explain(*each)});
    } else {
      ++findings.unlistedResults;
    }
  }
  return findings;
}

std::vector<NextStep> nextSteps(const v1::RunResult& result, const std::filesystem::path& out) {
  if (result.pass() || !result.finished()) return {};
  const std::string folder = out.native() == kDefaultOutputFolder ? "" : " --out " + shellWord(out.native());
  std::vector<NextStep> steps{{"look at the pictures", "karat review" + folder}};
  const Approvable approvable = approvableIn(result);
  if (!approvable.plain.empty()) {
    steps.push_back({"approve the changes", "karat approve" + folder + namesOrAll(approvable.plain)});
  }
  if (!approvable.blank.empty()) {
    steps.push_back({"approve blank pictures",
                     "karat approve" + folder + " --allow-blank" + namesOrAll(approvable.blank)});
  }
  if (approvable.vanished)
    steps.push_back({"delete vanished goldens", "karat approve" + folder + " --prune"});
  return steps;
}

}  // namespace karat
