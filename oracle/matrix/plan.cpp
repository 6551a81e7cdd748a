#include "oracle/matrix/plan.h"

#include <set>
#include <unordered_map>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/image/image.h"
#include "kernel/import/cells.h"
#include "kernel/import/import.h"
#include "kernel/message/read.h"
#include "oracle/compare/compare.h"
#include "oracle/golden/golden_folder.h"
#include "oracle/golden/paths.h"
#include "oracle/matrix/axes.h"
#include "oracle/matrix/expectations.h"
#include "oracle/matrix/find_files.h"
#include "oracle/matrix/theme_keys.h"

namespace karat {
namespace {

namespace fs = std::filesystem;

// Runs `work`, whose errors begin with a field's name, and puts the path to that field before them.
template <typename Work>
void underField(std::string_view path, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    fail(error.code(), "{}.{}", path, error.what());
  }
}

class Planner {
 public:
  Planner(fs::path folder, const fs::path& goldens, v1::ImportOptions importOptions)
      : folder_(std::move(folder)),
        goldens_(resolved(goldens)),
        importOptions_(std::make_shared<const v1::ImportOptions>(std::move(importOptions))) {}

  std::vector<PlannedCase> planFolder(v1::CompareOptions compare) && {
    prepare(compare, {});
    v1::Case everything;
    everything.set_glob("**");
    *everything.mutable_compare() = std::move(compare);
    if (resolved(folder_) == goldens_) {
      fail(ErrorCode::BadInput,
           "this is also the golden folder, and a file cannot be both a case and a golden");
    }
    add(std::move(everything), {});
    if (cases_.empty()) fail(ErrorCode::BadInput, "the folder holds no scene (.json, .pb) and no picture");
    return std::move(cases_);
  }

  std::vector<PlannedCase> planMatrix(v1::Matrix matrix, const fs::path& file) && {
    matrixFile_ = file;
    if (matrix.cases().empty()) fail(ErrorCode::BadInput, "cases: a matrix needs at least one");
    underField("axes", [&] { validateAxes(matrix.axes()); });
    underField("compare", [&] { prepare(*matrix.mutable_compare(), folder_); });
    for (int i = 0; i < matrix.cases_size(); ++i) {
      const std::string place = fmt::format("cases[{}]", i);
      v1::Case& entry = *matrix.mutable_cases(i);
      underField(place, [&] { validate(entry); });
      if (!entry.has_compare()) *entry.mutable_compare() = matrix.compare();
      if (!entry.has_format() && matrix.has_format()) entry.set_format(matrix.format());
      const size_t before = cases_.size();
      const std::string glob = entry.glob();
      try {
        add(std::move(entry), matrix.axes());
      } catch (const Error& error) {
        throw error.within(place);
      }
      if (cases_.size() == before)
        fail(ErrorCode::BadInput, "{}.glob: \"{}\" matches no scene or picture", place, glob);
    }
    requireThemeKeysInPalettes(cases_);
    return std::move(cases_);
  }

 private:
  static void prepare(v1::CompareOptions& compare, const fs::path& folder) {
    loadMaskFile(compare, folder);
    validateCompareOptions(compare);
  }

  void validate(v1::Case& entry) const {
    if (!entry.exclude().empty() && !entry.has_glob()) fail(ErrorCode::BadInput, "exclude: needs a glob");
    if (entry.has_inline_scene() && entry.name().empty())
      fail(ErrorCode::BadInput, "name: an inline scene needs one");
    if (entry.has_image() && entry.has_axes())
      fail(ErrorCode::BadInput, "axes: they do not apply to a picture");
    if (entry.has_image() && entry.has_format())
      fail(ErrorCode::BadInput, "format: it does not apply to a picture, which keeps its own");
    if (entry.has_golden() && !entry.golden() && entry.expect().empty()) {
      fail(ErrorCode::BadInput, "expect: a case without a golden needs an expectation");
    }
    underField("axes", [&] { validateAxes(entry.axes()); });
    if (entry.has_compare()) underField("compare", [&] { prepare(*entry.mutable_compare(), folder_); });
    for (int i = 0; i < entry.expect_size(); ++i)
      validateExpectation(entry.expect(i), fmt::format("expect[{}]", i));
  }

  void add(v1::Case entry, const v1::Axes& sharedAxes) {
    if (entry.has_inline_scene()) readAssetFiles(*entry.mutable_inline_scene(), matrixFile_);
    if (entry.has_import_options()) readOptionFiles(*entry.mutable_import_options(), matrixFile_);
    const auto rules = std::make_shared<const v1::Case>(std::move(entry));
    const std::vector<PlannedCase> combinations = combineAxes(overlaidAxes(sharedAxes, rules->axes()));
    if (rules->has_inline_scene())
      return addSource({{}, matrixFile_.filename(), false, rules}, rules->name(), combinations);
    if (rules->has_glob()) return addGlob(rules, combinations);

    const fs::path file = rules->has_image() ? rules->image() : rules->scene();
    if (file.empty()) fail(ErrorCode::BadInput, "give one of scene, image, glob and inlineScene");
    addSource({folder_ / file, file, rules->has_image(), rules},
              rules->name().empty() ? file.stem().string() : rules->name(), combinations);
  }

  void addGlob(const std::shared_ptr<const v1::Case>& rules, const std::vector<PlannedCase>& combinations) {
    std::set<fs::path> excluded{matrixFile_.lexically_normal()};
    for (const std::string& pattern : rules->exclude()) {
      for (const FoundFile& file : findFiles(folder_, pattern, goldens_))
        excluded.insert(file.path.lexically_normal());
    }
    for (const FoundFile& file : findFiles(folder_, rules->glob(), goldens_)) {
      if (excluded.contains(file.path.lexically_normal())) continue;
      const fs::path name = fs::path(rules->name()) / fs::path(file.relative).replace_extension();
      addSource({file.path, file.path.lexically_proximate(folder_), hasImageExtension(file.path), rules},
                name, combinations);
    }
  }

  void addSource(CaseSource given, const std::string& name, const std::vector<PlannedCase>& combinations) {
    given.sharedImportOptions = importOptions_;
    const auto source = std::make_shared<const CaseSource>(std::move(given));
    if (source->isImage && isWithin(resolved(source->path), goldens_)) {
      fail(ErrorCode::BadInput, "{} lies in the golden folder, and a file cannot be both a case and a golden",
           source->label);
    }
    if (source->isImage) return addCase({}, source, name);
    const std::vector<double> laterTimes = timesOfLaterFrames(source->path, source->importOptions());
    for (const PlannedCase& combination : combinations) {
      addCase(combination, source, name);
      if (!combination.coordinates.time().empty()) continue;
      // Unless the matrix chooses the times, a change to any frame of an animation must fail.
      for (size_t i = 0; i < laterTimes.size(); ++i) {
        PlannedCase frame = combination;
        frame.coordinates.set_time(fmt::format("frame{}", i + 1));
        frame.name.append("@").append(frame.coordinates.time());
        frame.view.set_time(laterTimes[i]);
        addCase(std::move(frame), source, name);
      }
    }
  }

  void addCase(PlannedCase planned, const std::shared_ptr<const CaseSource>& source,
               const std::string& baseName) {
    if (cases_.size() == kMostCases) fail(ErrorCode::OverLimit, "there are more than {} cases", kMostCases);
    planned.name.insert(0, baseName);
    planned.baseName = baseName;
    planned.source = source;
    requireCaseName(planned.name);

    if (const auto [earlier, fresh] = sourceOfName_.emplace(caseFolded(planned.name), source.get()); !fresh) {
      fail(ErrorCode::BadInput, "{} and {} both map to the name \"{}\"", earlier->second->label,
           source->label, planned.name);
    }
    cases_.push_back(std::move(planned));
  }

  fs::path folder_;
  fs::path goldens_;
  std::shared_ptr<const v1::ImportOptions> importOptions_;
  fs::path matrixFile_;
  std::vector<PlannedCase> cases_;
  std::unordered_map<std::string, const CaseSource*> sourceOfName_;
};

bool holdsScene(const fs::path& file, std::string bytes) {
  try {
    v1::Scene scene;
    readMessage(file, std::move(bytes), scene);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// A scene or a picture in its place is told so, rather than which of its fields a matrix lacks.
v1::Matrix readMatrix(const fs::path& file) {
  if (isMessageFile(file) || !file.has_extension()) {
    const std::string bytes = readFile(file);
    try {
      v1::Matrix matrix;
      readMessage(file, bytes, matrix);
      return matrix;
    } catch (const Error&) {
      if (!holdsScene(file, bytes)) throw;
    }
  }
  fail(ErrorCode::BadInput,
       "{}: is not a matrix (.json or .pb); to check one scene or picture, name its folder and give --filter",
       file.string());
}

}  // namespace

std::vector<PlannedCase> planCases(const fs::path& input, const fs::path& goldens,
                                   const std::optional<v1::CompareOptions>& compare,
                                   const v1::ImportOptions& importOptions) {
  std::error_code missing;
  const bool isFolder = fs::is_directory(input, missing);
  if (!isPresent(input))
    fail(ErrorCode::BadInput, "{}: there is no such matrix file or folder", input.string());
  v1::Matrix matrix = isFolder ? v1::Matrix() : readMatrix(input);
  v1::ImportOptions shared = matrix.import_options();
  readOptionFiles(shared, input);
  shared.MergeFrom(importOptions);
  try {
    if (isFolder)
      return Planner(input, goldens, std::move(shared)).planFolder(compare.value_or(v1::CompareOptions()));
    if (compare)
      fail(ErrorCode::BadInput,
           "a matrix sets its own tolerances, in \"compare\"; the options are for a folder");
    return Planner(input.parent_path(), goldens, std::move(shared)).planMatrix(std::move(matrix), input);
  } catch (const Error& error) {
    throw error.within(input.string());
  }
}

}  // namespace karat
