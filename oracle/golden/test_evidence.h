// What the failed assertions of a test suite leave behind. Each name has files of its own, so any number of
// processes may write at once. The Python client keeps the same layout:
//
//   actual/NAME.png     the frame
//   expected/NAME.png   the golden as the test saw it, if there was one
//   diff/NAME.png       likewise
//
// The first two end in .exr where the golden does.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace karat {

class TestEvidence {
 public:
  // Refuses a root that holds the goldens or lies among them.
  TestEvidence(std::filesystem::path root, const std::filesystem::path& goldens);

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path actualFolder() const;

  // All are PNGs. An empty picture is left out.
  void leave(const std::string& name, std::string_view actual, std::string_view expected,
             std::string_view diff) const;
  void forget(const std::string& name) const;
  // Of the golden that the test saw, as in GoldenState.
  std::string goldenFingerprint(const std::string& name, std::string_view extension) const;

 private:
  std::filesystem::path fileOf(std::string_view kind, const std::string& name,
                               std::string_view extension) const;

  std::filesystem::path root_;
};

}  // namespace karat
