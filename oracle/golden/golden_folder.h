// A folder of goldens, as one variant sees it. The picture files are all the state there is.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "karat/v1/matrix.pb.h"

namespace karat {

// BadInput errors. A name is a path inside the golden folder, and a variant is one part of such a path.
void requireCaseName(const std::string& name);
void requireVariantKey(const std::string& variant);

// A golden is an EXR if it holds floats, and otherwise a PNG.
inline constexpr std::string_view kPngGolden = ".png";
inline constexpr std::string_view kExrGolden = ".exr";
inline std::string_view extensionOfGolden(std::string_view path) {
  return path.ends_with(kExrGolden) ? kExrGolden : kPngGolden;
}

// What approval writes into a golden's text. A golden that was placed by hand has none of it.
struct GoldenLabel {
  std::string owner;
  uint32_t pixelRevision = 0;
  v1::Provenance provenance;

  std::string stampedOn(std::string_view file) const;
};

struct Golden {
  v1::GoldenState state;
  std::string file;  // for messages
  std::string bytes;

  bool exists() const { return !state.fingerprint().empty(); }
};

// A golden's label and, if a frame could be rendered just like it, the digest of its pixels.
struct GoldenContent {
  GoldenLabel label;
  std::string digest;
};

// A golden that is damaged, or is a Git LFS pointer, is a BadInput error.
enum class WithDigest { No, Yes };
GoldenContent inspect(const Golden& golden, WithDigest withDigest);

class GoldenFolder {
 public:
  GoldenFolder(std::filesystem::path root, std::string variant);

  const std::filesystem::path& root() const { return root_; }
  const std::string& variant() const { return variant_; }

  // Where approval writes, relative to the root.
  std::string ownPath(const std::string& name, std::string_view extension) const;
  // The variant's own golden, or else the plain one, or else ownPath().
  std::string pathInUse(const std::string& name, std::string_view extension) const;
  // That of the golden which a case has already. Of two, or none, the PNG counts.
  std::string_view extensionInUse(const std::string& name) const;
  Golden read(const std::string& relativePath) const;

  struct Entry {
    std::string name;
    std::string path;
  };
  // The plain goldens, and this variant's.
  std::vector<Entry> list() const;

 private:
  std::filesystem::path root_;
  std::string variant_;
};

// Notes in a result how to reach the golden folder, and finds it again, wherever the output has been taken.
void recordGoldenFolder(v1::RunResult& result, const std::filesystem::path& goldens,
                        const std::filesystem::path& out);
std::optional<std::filesystem::path> goldenFolderIfUnmoved(const v1::RunResult& result,
                                                           const std::filesystem::path& out);
std::filesystem::path findGoldenFolder(const v1::RunResult& result, const std::filesystem::path& out);

}  // namespace karat
