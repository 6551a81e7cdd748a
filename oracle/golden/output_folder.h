// The folder in which a check leaves its result. Karat lists each file that it writes there, and deletes or
// replaces no other. matrix.proto describes the layout.
#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "karat/v1/matrix.pb.h"
#include "oracle/golden/folder_lock.h"

namespace karat {

inline constexpr std::string_view kDefaultOutputFolder = "karat-out";
inline constexpr std::string_view kPicturesFolder = "pictures";

class OutputFolder {
 public:
  // Makes the folder, or empties it of an earlier run's files. Fails if another run is writing there.
  explicit OutputFolder(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  // `relative` is as in "pictures/diff/a.png". Threads may call this at once.
  void write(const std::string& relative, std::string_view bytes);
  void writeResult(const v1::RunResult& result);

 private:
  void removeEarlierRun();

  std::filesystem::path path_;
  FolderLock lock_;
  std::mutex mutex_;
  std::ofstream list_;
  std::set<std::string> written_;
};

// Whether a check has written there.
bool isOutputFolder(const std::filesystem::path& path);

// Refuses a golden folder that the next check would empty.
void requireGoldensApartFromOutput(const std::filesystem::path& goldens, const std::filesystem::path& out);

v1::RunResult readRunResult(const std::filesystem::path& out);

// A file that a result names. The result may come from elsewhere, so a path that leaves the folder, even by
// a link, is an error.
std::string readOutputFile(const std::filesystem::path& out, const std::string& relative);

}  // namespace karat
