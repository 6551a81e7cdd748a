// A user's repository in a scratch folder, with a renderer that can pose as a server or misbehave.
#pragma once

#include <atomic>
#include <map>
#include <string>

#include "oracle/golden/approve.h"
#include "oracle/matrix/check.h"
#include "tests/support/files.h"

namespace karat::test {

class StagedRenderer final : public SceneRenderer {
 public:
  bool isRemote() const override { return remote; }
  void drawAll(size_t count, const std::function<v1::RenderRequest(size_t)>& request,
               const std::function<void(size_t, Outcome)>& done) override;

  bool remote = false;
  bool gpuIsWrong = false;
  bool breaksDown = false;
  uint32_t pixelRevision = kPixelRevision;
  std::atomic<int> picturesSent = 0;

 private:
  DrawnScene draw(const v1::RenderRequest& request);
};

// A 64x48 scene with one disc of radius 8, at (x, 24).
std::string discScene(int x = 20);

using Statuses = std::map<std::string, std::string>;

// By name. Several results of one name are joined with spaces.
Statuses statusesOf(const v1::RunResult& result);

// By name: the outcome, followed by the reason if there is one.
Statuses outcomesOf(const v1::ApprovalReport& report);

class Project : public testing::Test {
 protected:
  // The scratch folder is the current one while the test runs.
  Project();
  ~Project() override;

  static void write(const std::filesystem::path& path, std::string_view bytes);
  static void writePicture(const std::filesystem::path& path, const std::string& scene);
  // Makes it the input.
  void writeMatrix(const std::string& json);

  v1::RunResult check() { return karat::check(options, renderer).result; }
  v1::ApprovalReport approveAll(ApproveOptions approval = {}) const;
  // Checks, approves everything, and expects the next check to pass.
  void makeGreen();

  ScratchFolder folder;
  StagedRenderer renderer;
  CheckOptions options{.input = "cases", .goldens = "goldens", .out = "out"};

 private:
  std::filesystem::path outer_ = std::filesystem::current_path();
};

}  // namespace karat::test
