#include "tests/oracle/matrix/project.h"

#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "kernel/scene/lower.h"
#include "oracle/golden/paths.h"
#include "oracle/scan/scan.h"

namespace karat::test {

DrawnScene StagedRenderer::draw(const v1::RenderRequest& request) {
  const DrawList list = lower(request.scene(), request.view());
  DrawnScene drawn{{}, CpuLane().draw(list)};
  if (gpuIsWrong && request.lane() == v1::GPU) drawn.frame.pixels[0] ^= 1;
  drawn.reply.set_width(drawn.frame.width);
  drawn.reply.set_height(drawn.frame.height);
  drawn.reply.set_digest(digest(drawn.frame.view()));
  drawn.reply.set_lane(request.lane() == v1::GPU ? v1::GPU : v1::CPU);
  drawn.reply.set_lane_reason(request.lane() == v1::AUTO ? v1::NO_DEVICE : v1::REQUESTED);
  drawn.reply.set_pixel_revision(pixelRevision);
  if (!request.skip_scan())
    *drawn.reply.mutable_scan() = scan(drawn.frame.view(), request.scan(), list.passes.back().background);
  if (request.picture() == v1::RenderRequest::NONE || request.known_digest() == drawn.reply.digest()) {
    drawn.frame = {};
  } else {
    ++picturesSent;
  }
  return drawn;
}

void StagedRenderer::drawAll(size_t count, const std::function<v1::RenderRequest(size_t)>& request,
                             const std::function<void(size_t, Outcome)>& done) {
  if (breaksDown) fail(ErrorCode::Fault, "the server went away");
  parallelFor(count, 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Outcome outcome;
      try {
        outcome = draw(request(i));
      } catch (const Error& error) {
        outcome = error;
      }
      done(i, std::move(outcome));
    }
  });
}

std::string discScene(int x) {
  return fmt::format(R"({{"width": 64, "height": 48, "palette": {{"ink": "#38bdf8"}}, "background": "#0c0e16",
    "layers": [{{"items": [{{"quads": {{"centers": [{}, 24], "radius": [8], "color": ["ink"]}}}}]}}]}})",
                     x);
}

Statuses statusesOf(const v1::RunResult& result) {
  Statuses statuses;
  for (const v1::CaseResult& one : result.cases()) {
    std::string& text = statuses[one.name()];
    text += (text.empty() ? "" : " ") + v1::CaseResult::Status_Name(one.status());
  }
  return statuses;
}

Statuses outcomesOf(const v1::ApprovalReport& report) {
  Statuses outcomes;
  for (const auto& entry : report.entries()) {
    outcomes[entry.name()] += v1::ApprovalReport::Entry::Outcome_Name(entry.outcome()) +
                              (entry.reason().empty() ? "" : ": " + entry.reason());
  }
  return outcomes;
}

Project::Project() { std::filesystem::current_path(folder.path()); }

Project::~Project() { std::filesystem::current_path(outer_); }

void Project::write(const std::filesystem::path& path, std::string_view bytes) {
  makeFolder(resolved(path).parent_path());
  writeFile(path, bytes);
}

void Project::writePicture(const std::filesystem::path& path, const std::string& scene) {
  v1::Scene parsed;
  readJson(scene, parsed);
  write(path, encodeImage(CpuLane().draw(lower(parsed, {})).view(), path));
}

void Project::writeMatrix(const std::string& json) { write(options.input = "matrix.json", json); }

v1::ApprovalReport Project::approveAll(ApproveOptions approval) const {
  approval.out = options.out;
  approval.all = true;
  return approve(approval);
}

void Project::makeGreen() {
  check();
  const v1::ApprovalReport report = approveAll();
  EXPECT_TRUE(report.pass()) << toJson(report);
  const v1::RunResult result = check();
  EXPECT_TRUE(result.pass()) << toJson(result);
}

}  // namespace karat::test
