// Whole files in and out. Errors name the path and the system's reason.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace karat {

// Also reads pipes and devices, up to `mostBytes`; more is an OverLimit error.
std::string readFile(const std::filesystem::path& path, size_t mostBytes = size_t{2} << 30);

// A file that appears whole or not at all: bytes go to a hidden neighbour, which commit() renames. A path
// that already names a device or a pipe, such as /dev/stdout, is written in place.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  // Over bytes that have been written. A pipe cannot do this.
  void overwrite(uint64_t offset, std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

// Through an OutputFile.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace karat
