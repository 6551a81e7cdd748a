#include "oracle/golden/output_folder.h"

#include <sstream>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

// Not hidden, because CI systems leave hidden files out of artifacts.
constexpr std::string_view kListFile = "karat-files.txt";
constexpr std::string_view kListHeading =
    "# Karat wrote these files, and deletes them before its next run here.";
constexpr std::string_view kResultFile = "result.json";

[[noreturn]] void refuseToReplace(const std::filesystem::path& path) {
  fail(ErrorCode::BadInput,
       "{}: Karat did not write this file and will not replace it; move it, or choose another --out",
       path.string());
}

}  // namespace

OutputFolder::OutputFolder(const std::filesystem::path& path)
    : path_(path), lock_(path, FolderLock::WhenTaken::Fail) {
  if (isOutputFolder(path_)) removeEarlierRun();
  writeFile(path_ / kListFile, fmt::format("{}\n", kListHeading));
  list_.open(path_ / kListFile, std::ios::app);
}

void OutputFolder::removeEarlierRun() {
  std::istringstream list(readFile(path_ / kListFile));
  std::string line;
  if (!std::getline(list, line) || !line.starts_with(kListHeading)) refuseToReplace(path_ / kListFile);
  // A last line without its end was cut short, and may name something else.
  while (std::getline(list, line) && !list.eof()) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) removeInside(path_, line);
  }
}

void OutputFolder::write(const std::string& relative, std::string_view bytes) {
  const std::filesystem::path file = pathInside(path_, relative);
  {
    const std::lock_guard lock(mutex_);
    if (!written_.contains(relative)) {
      if (isPresent(file)) refuseToReplace(file);
      // Listed before it exists, so that a run that is killed leaves nothing unaccounted for.
      if (!(list_ << relative << '\n' << std::flush)) {
        fail(ErrorCode::Fault, "{}: cannot write", (path_ / kListFile).string());
      }
      written_.insert(relative);
    }
  }
  makeFolder(file.parent_path());
  writeFile(file, bytes);
}

void OutputFolder::writeResult(const v1::RunResult& result) {
  write(std::string(kResultFile), toJson(result));
}

bool isOutputFolder(const std::filesystem::path& path) { return isPresent(path / kListFile); }

void requireGoldensApartFromOutput(const std::filesystem::path& goldens, const std::filesystem::path& out) {
  if (resolved(goldens) == resolved(out) || isWithin(resolved(goldens), resolved(out / kPicturesFolder))) {
    fail(ErrorCode::BadInput, "{}: the goldens cannot lie among a check's output; choose another --out",
         goldens.string());
  }
}

v1::RunResult readRunResult(const std::filesystem::path& out) {
  if (!isPresent(out / kResultFile)) {
    fail(ErrorCode::BadInput, "{}: there is no {} here; name the output folder of a check", out.string(),
         kResultFile);
  }
  v1::RunResult result;
  readMessageFile(out / kResultFile, result);
  return result;
}

std::string readOutputFile(const std::filesystem::path& out, const std::string& relative) {
  const std::filesystem::path file = pathInside(out, relative);
  std::error_code missing;
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(file, missing))) {
    fail(ErrorCode::BadInput, "{}: the file is missing, or is not a plain file", file.string());
  }
  return readFile(file);
}

}  // namespace karat
