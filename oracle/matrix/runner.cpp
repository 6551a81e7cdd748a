// A remote case is first asked only for its digest and scans, one scan a round. If those do not show a pass,
// its pixels come here, and it is judged just as a local one is.
#include "oracle/matrix/runner.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/scene/lower.h"
#include "oracle/matrix/prove.h"
#include "oracle/matrix/scene_cache.h"
#include "oracle/matrix/verdict.h"
#include "oracle/scan/scene_background.h"

namespace karat {
namespace {

using Clock = std::chrono::steady_clock;

static_assert(int{v1::Axes::AUTO} == int{v1::AUTO} && int{v1::Axes::CPU} == int{v1::CPU} &&
              int{v1::Axes::GPU} == int{v1::GPU});

// One case on one lane.
struct Job {
  const PlannedCase* planned = nullptr;
  bool isFirstLane = true;
  bool needsPixels = false;
  size_t scansPassed = 0;
  bool requested = false;  // errors from here on are the renderer's, which do not know the file
  v1::CaseResult result;
  // These two last for one round.
  std::unique_ptr<Subject> subject;
  Clock::time_point started;
};

v1::CaseResult::LaneOutcome laneOutcomeOf(const v1::RenderReply& reply) {
  if (reply.lane() == v1::GPU) return v1::CaseResult::GPU_RENDER;
  return reply.lane_reason() >= v1::NO_LOADER ? v1::CaseResult::GPU_RENDER_CPU_FALLBACK
                                              : v1::CaseResult::CPU_RENDER;
}

class Runner {
 public:
  Runner(const CheckOptions& options, const GoldenFolder& goldens, SceneRenderer& renderer, OutputFolder& out)
      : options_(options), goldens_(goldens), renderer_(renderer), out_(out), scenes_(threadCount() + 1) {}

  void add(const PlannedCase& planned) {
    std::vector<v1::Axes::Lane> lanes = planned.lanes;
    if (lanes.empty() || options_.laneOverridesMatrix)
      lanes = {planned.source->isImage ? v1::Axes::AUTO : options_.lane};
    for (const v1::Axes::Lane lane : lanes) {
      Job& job = jobs_.emplace_back(Job{&planned, lane == lanes.front()});
      job.needsPixels = !renderer_.isRemote() || (options_.prove && job.isFirstLane);
      job.result.set_name(planned.name);
      job.result.set_base_name(planned.baseName);
      *job.result.mutable_coordinates() = planned.coordinates;
      job.result.set_source(planned.source->label);
      job.result.set_lane(lane);
    }
  }

  std::vector<v1::CaseResult> run() && {
    std::vector<Job*> images;
    std::vector<Job*> scenes;
    for (Job& job : jobs_) (job.planned->source->isImage ? images : scenes).push_back(&job);
    if (options_.onProgress) options_.onProgress(progress_ = {0, 0, jobs_.size()});

    parallelFor(images.size(), 1, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) endRound(*images[i], [&] { checkImage(*images[i]); });
    });
    while (!scenes.empty()) {
      renderer_.drawAll(
          scenes.size(), [&](size_t i) { return requestFor(*scenes[i]); },
          [&](size_t i, SceneRenderer::Outcome outcome) {
            endRound(*scenes[i], [&] { receive(*scenes[i], outcome); });
          });
      std::erase_if(
          scenes, [](const Job* job) { return job->result.status() != v1::CaseResult::STATUS_UNSPECIFIED; });
    }

    std::vector<v1::CaseResult> results;
    results.reserve(jobs_.size());
    for (Job& job : jobs_) results.push_back(std::move(job.result));
    return results;
  }

 private:
  Subject& beginRound(Job& job) const {
    job.started = Clock::now();
    job.subject = std::make_unique<Subject>(Subject{*job.planned});
    return *job.subject;
  }

  void readGolden(Job& job, WithDigest withDigest) const {
    Subject& subject = *job.subject;
    if (!subject.hasGolden()) return;
    subject.golden = goldens_.read(goldens_.pathInUse(job.planned->name, subject.goldenExtension));
    *job.result.mutable_golden() = subject.golden.state;
    if (!subject.golden.exists()) return;
    subject.goldenContent = inspect(subject.golden, withDigest);
    job.result.mutable_golden()->set_pixel_revision(subject.goldenContent.label.pixelRevision);
  }

  template <typename Work>
  void endRound(Job& job, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      job.result.clear_messages();
      job.result.clear_comparison();
      addFailure(job.result, v1::CaseResult::ERROR, error.what());
    }
    job.subject.reset();
    const auto micros =
        std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - job.started).count();
    job.result.set_duration_ms(job.result.duration_ms() + static_cast<double>(micros) / 1000);
    if (job.result.status() == v1::CaseResult::STATUS_UNSPECIFIED || !options_.onProgress) return;

    const std::lock_guard lock(progressMutex_);
    ++progress_.done;
    if (job.result.status() != v1::CaseResult::PASSED) ++progress_.failed;
    options_.onProgress(progress_);
  }

  void judge(Job& job) const {
    constexpr const char* kLaneSuffixes[] = {"-auto", "-cpu", "-gpu"};
    passVerdict(*job.subject, job.isFirstLane ? "" : kLaneSuffixes[job.result.lane()], out_, job.result);
    if (options_.prove && job.isFirstLane && job.result.status() == v1::CaseResult::PASSED)
      prove(*job.subject, job.result);
  }

  void checkImage(Job& job) const {
    Subject& subject = beginRound(job);
    const std::filesystem::path& path = job.planned->source->path;
    subject.file = readFile(path);
    const ImageInfo info = openImage(subject.actual())->info();
    if (info.format == PixelFormat::RgbaFloat) subject.goldenExtension = kExrGolden;
    readGolden(job, WithDigest::No);
    if (std::error_code missing; std::filesystem::equivalent(path, subject.golden.file, missing)) {
      fail(ErrorCode::BadInput, "{} and its golden are links to one file, so they could never differ",
           path.string());
    }
    subject.geometry = {info.width, info.height, info.width, info.height};
    job.result.set_width(info.width);
    job.result.set_height(info.height);
    judge(job);
  }

  v1::PixelFormat formatFor(const Subject& subject) const {
    if (subject.rules().has_format()) return subject.rules().format();
    if (options_.format) return *options_.format;
    if (!subject.hasGolden()) return v1::RGBA8;
    const std::string& name = subject.planned.name;
    if (goldens_.extensionInUse(name) == kExrGolden) return v1::RGBA16F;
    if (const std::string exr = goldens_.pathInUse(name, kExrGolden); !goldens_.read(exr).bytes.empty()) {
      fail(ErrorCode::BadInput,
           "{} and {} are both goldens of this case, and only one could be checked; delete the other",
           goldens_.pathInUse(name, kPngGolden), exr);
    }
    return v1::RGBA8;
  }

  v1::RenderRequest requestFor(Job& job) {
    Subject& subject = beginRound(job);
    subject.scene = scenes_.sceneOf(*job.planned);
    subject.view = job.planned->view;
    subject.view.set_format(formatFor(subject));
    if (subject.view.format() == v1::RGBA16F) subject.goldenExtension = kExrGolden;
    readGolden(job, WithDigest::Yes);
    try {
      const SceneCost cost = estimateCost(*subject.scene, subject.view);
      subject.geometry = {cost.width, cost.height, subject.scene->width(), subject.scene->height()};
      subject.sceneBackground = sceneBackground(*subject.scene, subject.view);
    } catch (const Error& error) {
      throw error.within(job.planned->source->label);
    }

    const Expectations expectations = subject.expectations();
    const bool scans = !job.needsPixels && job.scansPassed < expectations.scanCount();
    v1::RenderRequest request;
    *request.mutable_scene() = *subject.scene;
    *request.mutable_view() = subject.view;
    request.set_lane(static_cast<v1::Lane>(job.result.lane()));
    request.set_picture(job.needsPixels || subject.hasGolden() ? v1::RenderRequest::RGBA
                                                               : v1::RenderRequest::NONE);
    if (!job.needsPixels) request.set_known_digest(subject.goldenContent.digest);
    request.set_skip_scan(!scans);
    if (scans) *request.mutable_scan() = expectations.scanOptions(job.scansPassed);
    job.requested = true;
    return request;
  }

  void receive(Job& job, SceneRenderer::Outcome& outcome) const {
    if (const Error* error = std::get_if<Error>(&outcome)) {
      throw job.requested ? error->within(job.planned->source->label) : *error;
    }
    auto& [reply, frame] = std::get<DrawnScene>(outcome);
    job.result.set_width(reply.width());
    job.result.set_height(reply.height());
    job.result.set_digest(reply.digest());
    job.result.set_pixel_revision(reply.pixel_revision());
    if (reply.provenance().ByteSizeLong() != 0) *job.result.mutable_provenance() = reply.provenance();
    job.result.set_lane_outcome(laneOutcomeOf(reply));

    Subject& subject = *job.subject;
    if (!frame.pixels.empty()) {
      subject.frame = std::move(frame);
      return judge(job);
    }
    if (job.needsPixels) fail(ErrorCode::Fault, "the server sent no picture");
    const Expectations expectations = subject.expectations();
    const bool goldenHolds =
        !subject.hasGolden() || (!reply.digest().empty() && reply.digest() == subject.goldenContent.digest);
    const bool scanHolds = expectations.scanCount() == 0 ||
                           (reply.has_scan() && expectations.judge(job.scansPassed, reply.scan()).empty());
    job.needsPixels = !goldenHolds || !scanHolds;
    if (!job.needsPixels && ++job.scansPassed >= expectations.scanCount())
      job.result.set_status(v1::CaseResult::PASSED);
  }

  const CheckOptions& options_;
  const GoldenFolder& goldens_;
  SceneRenderer& renderer_;
  OutputFolder& out_;
  SceneCache scenes_;
  std::vector<Job> jobs_;
  std::mutex progressMutex_;
  Progress progress_;
};

}  // namespace

std::vector<v1::CaseResult> runCases(std::span<const PlannedCase* const> cases, const CheckOptions& options,
                                     const GoldenFolder& goldens, SceneRenderer& renderer,
                                     OutputFolder& out) {
  Runner runner(options, goldens, renderer, out);
  for (const PlannedCase* planned : cases) runner.add(*planned);
  return std::move(runner).run();
}

}  // namespace karat
