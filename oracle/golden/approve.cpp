// Decides on every golden and stages the new files first, and only then renames them into place.
#include "oracle/golden/approve.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/image/image.h"
#include "oracle/compare/compare.h"
#include "oracle/golden/folder_lock.h"
#include "oracle/golden/golden_folder.h"
#include "oracle/golden/output_folder.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

namespace fs = std::filesystem;
using Entry = v1::ApprovalReport::Entry;
using Results = std::vector<const v1::CaseResult*>;

// The results of every lane and platform that one golden answers to.
struct Proposal {
  Results results;
  Entry entry;
  fs::path staged;
};

template <typename... Args>
[[noreturn]] void refuseEntry(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorCode::BadInput, format, std::forward<Args>(args)...);
}

bool matchesGolden(const v1::CaseResult& result) {
  return result.status() == v1::CaseResult::PASSED || result.status() == v1::CaseResult::CANNOT_FAIL;
}

std::string whereDrawn(const v1::CaseResult& result) {
  return result.lane() == v1::Axes::AUTO
             ? result.platform()
             : fmt::format("{} ({})", result.platform(), v1::Axes::Lane_Name(result.lane()));
}

void requirePrunableRun(const v1::RunResult& run) {
  const auto refuse = [](std::string_view reason) {
    fail(ErrorCode::BadInput, "--prune needs a complete run without errors, and {}", reason);
  };
  if (!run.filters().empty()) refuse("this one was filtered");
  for (const v1::Shard& shard : run.shards()) {
    if (std::ranges::count(run.shards(), shard.platform(), &v1::Shard::platform) != shard.count()) {
      refuse("this is one shard; merge the shards first");
    }
  }
  const auto error = std::ranges::find(run.cases(), v1::CaseResult::ERROR, &v1::CaseResult::status);
  if (error != run.cases().end()) refuse(fmt::format("{} had one", error->name()));
}

// The pictures of a check without a variant can become a variant's goldens too.
void aimAtVariant(v1::RunResult& run, const std::string& variant, const fs::path& out) {
  requireVariantKey(variant);
  if (std::ranges::count(run.shards(), "", &v1::Shard::variant) == run.shards_size()) {
    for (v1::CaseResult& result : *run.mutable_cases()) result.set_variant(variant);
  } else if (std::ranges::count(run.shards(), variant, &v1::Shard::variant) == 0) {
    fail(ErrorCode::BadInput, "the check in {} ran with another variant than \"{}\"", out.string(), variant);
  }
}

std::vector<Proposal> selectProposals(const v1::RunResult& run, const ApproveOptions& options) {
  const std::set<std::string> named(options.names.begin(), options.names.end());
  std::set<std::string> unknown = named;
  // A vanished golden is keyed by its path too, since a variant sees two files of one name.
  std::map<std::tuple<std::string, std::string, std::string>, Results> groups;
  for (const v1::CaseResult& result : run.cases()) {
    if (options.variant && result.variant() != *options.variant) continue;
    const bool vanished = result.status() == v1::CaseResult::VANISHED;
    unknown.erase(result.name());
    if (named.empty() ? (vanished ? options.prune : options.all) : named.contains(result.name())) {
      groups[{result.name(), result.variant(), vanished ? result.golden().path() : ""}].push_back(&result);
    }
  }
  if (!unknown.empty())
    fail(ErrorCode::BadInput, "the check in {} has no case named \"{}\"", options.out.string(),
         *unknown.begin());

  std::vector<Proposal> proposals;
  for (auto& [key, results] : groups) {
    if (named.empty() &&
        std::ranges::all_of(results, [](const auto* result) { return matchesGolden(*result); }))
      continue;
    Proposal& proposal = proposals.emplace_back(Proposal{std::move(results)});
    proposal.entry.set_name(std::get<0>(key));
    proposal.entry.set_variant(std::get<1>(key));
  }
  return proposals;
}

class Approval {
 public:
  Approval(const v1::RunResult& run, const ApproveOptions& options, const fs::path& root)
      : run_(run),
        options_(options),
        root_(root),
        lock_(root, FolderLock::WhenTaken::Wait),
        staging_(root / ".karat-staging") {
    for (const v1::CaseResult& result : run.cases()) {
      if (result.status() != v1::CaseResult::VANISHED)
        usersOf_[caseFolded(result.golden().path())].push_back(&result);
    }
    fs::remove_all(staging_);
    makeFolder(staging_);
  }

  ~Approval() {
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
  }

  void prepare(Proposal& proposal, size_t index) const {
    try {
      const GoldenFolder goldens(root_, proposal.entry.variant());
      proposal.entry.set_path(goldens.ownPath(proposal.entry.name(),
                                              extensionOfGolden(proposal.results.front()->golden().path())));
      pathInside(root_, proposal.entry.path());
      const bool vanished = proposal.results.front()->status() == v1::CaseResult::VANISHED;
      proposal.entry.set_outcome(vanished ? decidePrune(proposal, goldens) : stage(proposal, goldens, index));
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Fault) throw;
      proposal.entry.set_outcome(Entry::REFUSED);
      proposal.entry.set_reason(error.what());
    }
  }

  void commit(const std::vector<Proposal>& proposals) const {
    // Whatever can be seen to fail does so before the first golden changes.
    for (const Proposal& proposal : proposals) {
      if (proposal.entry.outcome() != Entry::WRITTEN) continue;
      const fs::path folder = (root_ / proposal.entry.path()).parent_path();
      makeFolder(folder);
      if (access(folder.c_str(), W_OK) != 0)
        fail(ErrorCode::Fault, "{}: cannot write in this folder", folder.string());
    }
    for (const Proposal& proposal : proposals) {
      if (proposal.entry.outcome() == Entry::WRITTEN)
        fs::rename(proposal.staged, root_ / proposal.entry.path());
    }
    for (const Proposal& proposal : proposals) {
      if (proposal.entry.outcome() == Entry::PRUNED) removeInside(root_, proposal.entry.path());
    }
  }

 private:
  const Results& usersOf(const std::string& path) const {
    static const Results kNone;
    const auto found = usersOf_.find(caseFolded(path));
    return found == usersOf_.end() ? kNone : found->second;
  }

  Entry::Outcome decidePrune(Proposal& proposal, const GoldenFolder& goldens) const {
    const Golden golden = goldens.read(proposal.entry.path());
    for (const v1::CaseResult* result : proposal.results) {
      if (!result->golden().prunable() || result->golden().path() != golden.state.path()) {
        proposal.entry.set_path(result->golden().path());
        refuseEntry(
            "pruning spares {}, which this input and variant did not approve; delete it by hand if nothing "
            "needs it",
            (root_ / result->golden().path()).string());
      }
      if (!options_.prune) refuseEntry("its case has vanished; --prune deletes the golden");
      if (!golden.exists()) return Entry::UNCHANGED;
      if (golden.state.fingerprint() != result->golden().fingerprint())
        refuseEntry("its golden has changed since the check");
    }
    for (const v1::CaseResult* user : usersOf(golden.state.path())) {
      // Where the file system ignores letter case, a case renamed from "Login" to "login" keeps its file.
      if (std::error_code missing; fs::equivalent(golden.file, root_ / user->golden().path(), missing)) {
        refuseEntry("{} on {} still uses it", user->name(), user->platform());
      }
    }
    return Entry::PRUNED;
  }

  static void requireAgreement(const v1::CaseResult& a, const v1::CaseResult& b) {
    if (matchesGolden(a) == matchesGolden(b) && (matchesGolden(a) || a.digest() == b.digest())) return;
    if (a.platform() == b.platform())
      refuseEntry("its lanes disagree: {} and {}", whereDrawn(a), whereDrawn(b));
    refuseEntry("its platforms disagree: {} and {}; check each with its own --variant", whereDrawn(a),
                whereDrawn(b));
  }

  Entry::Outcome stage(Proposal& proposal, const GoldenFolder& goldens, size_t index) const {
    const v1::CaseResult& first = *proposal.results.front();
    for (const v1::CaseResult* result : proposal.results) {
      const std::string detail = result->messages().empty() ? "" : ": " + result->messages(0);
      if (result->status() == v1::CaseResult::FAILED_EXPECTATION)
        refuseEntry("it failed an expectation{}", detail);
      if (result->status() != v1::CaseResult::DIFFERENT &&
          result->status() != v1::CaseResult::MISSING_GOLDEN && !matchesGolden(*result)) {
        refuseEntry("it had an error{}", detail);
      }
    }
    for (const v1::CaseResult* result : proposal.results) requireAgreement(first, *result);
    if (matchesGolden(first)) return Entry::UNCHANGED;
    // A variant without a golden of its own passes by the plain one.
    for (const v1::CaseResult* user : usersOf(proposal.entry.path())) {
      if (matchesGolden(*user)) requireAgreement(first, *user);
    }

    const std::string_view extension = extensionOfGolden(proposal.entry.path());
    const std::string& stored = extension == kExrGolden ? first.actual_exr() : first.actual_picture();
    const std::string picture = readOutputFile(options_.out, stored);
    const auto actual = ImageSource::bytes(picture, (options_.out / stored).string());
    if (digestImage(*openImage(actual)) != first.digest())
      refuseEntry("{} is not the picture that the check saw", actual.name);

    const Golden golden = goldens.read(goldens.pathInUse(first.name(), extension));
    if (golden.exists() &&
        compareImages(ImageSource::bytes(golden.bytes, golden.file), actual).report.pass()) {
      proposal.entry.set_path(golden.state.path());
      return Entry::UNCHANGED;
    }
    for (const v1::CaseResult* result : proposal.results) {
      if (result->golden().fingerprint() != golden.state.fingerprint()) {
        refuseEntry("its golden has changed since the check; check again");
      }
    }
    if (first.blank() && !options_.allowBlank) refuseEntry("the picture is blank; --allow-blank approves it");

    proposal.staged = staging_ / std::to_string(index);
    writeFile(proposal.staged,
              GoldenLabel{run_.owner(), first.pixel_revision(), first.provenance()}.stampedOn(picture));
    if (isPresent(root_ / proposal.entry.path())) flushToDisk(proposal.staged);
    return Entry::WRITTEN;
  }

  // Otherwise a power cut just after the rename could leave neither the old golden nor the new.
  static void flushToDisk(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const bool flushed = descriptor >= 0 && fdatasync(descriptor) == 0;
    if (descriptor >= 0) close(descriptor);
    if (!flushed) fail(ErrorCode::Fault, "{}: cannot write to the disk", file.string());
  }

  const v1::RunResult& run_;
  const ApproveOptions& options_;
  fs::path root_;
  FolderLock lock_;
  fs::path staging_;
  std::map<std::string, Results> usersOf_;  // by the golden's path, in lower case
};

}  // namespace

v1::ApprovalReport approve(const ApproveOptions& options) {
  if (options.all && !options.names.empty())
    fail(ErrorCode::BadInput, "give either --all or names, not both");
  if (!options.all && options.names.empty() && !options.prune) {
    fail(ErrorCode::BadInput, "name the cases to approve, or give --all");
  }
  v1::RunResult run = readRunResult(options.out);
  if (!run.finished()) fail(ErrorCode::BadInput, "{}: the check did not finish", options.out.string());
  if (options.variant) aimAtVariant(run, *options.variant, options.out);
  if (options.prune) requirePrunableRun(run);
  std::vector<Proposal> proposals = selectProposals(run, options);

  const fs::path root = options.goldens.empty() ? findGoldenFolder(run, options.out) : options.goldens;
  requireGoldensApartFromOutput(root, options.out);
  if (!proposals.empty()) {
    const Approval approval(run, options, root);
    parallelFor(proposals.size(), 1, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) approval.prepare(proposals[i], i);
    });
    approval.commit(proposals);
  }

  v1::ApprovalReport report;
  report.set_goldens(root.string());
  for (Proposal& proposal : proposals) *report.add_entries() = std::move(proposal.entry);
  report.set_pass(std::ranges::count(report.entries(), Entry::REFUSED, &Entry::outcome) == 0);
  return report;
}

}  // namespace karat
