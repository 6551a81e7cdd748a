#include "server/engine/engine.h"

#include <algorithm>
#include <chrono>
#include <vector>

#include "kernel/asset/asset_cache.h"
#include "kernel/asset/scene_assets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "kernel/import/import.h"
#include "kernel/scene/lower.h"
#include "oracle/compare/compare.h"
#include "oracle/pick/pick.h"
#include "oracle/scan/scan.h"
#include "oracle/scan/scene_background.h"
#include "server/engine/admission.h"
#include "server/engine/demand.h"
#include "server/engine/lanes.h"

namespace karat {
namespace {

constexpr uint32_t kFewestBenchRuns = 5;
constexpr uint32_t kMostBenchRuns = 100'000;
constexpr double kBenchMs = 1000;

template <typename Request>
const v1::Scene& sceneOf(const Request& request) {
  if (!request.has_scene()) fail(ErrorCode::BadInput, "scene: the request has none");
  return request.scene();
}

v1::View viewOf(const v1::RenderRequest& request) {
  v1::View view = request.view();
  if (request.picture() == v1::RenderRequest::EXR) view.set_format(v1::RGBA16F);
  if (request.picture() == v1::RenderRequest::PNG && view.format() == v1::RGBA16F)
    fail(ErrorCode::BadInput, "picture: a PNG cannot hold RGBA16F; ask for EXR or RGBA");
  return view;
}

DigestAndScan examine(const TalliedFrame& drawn, const v1::ScanOptions& options, uint32_t background,
                      const Cancellation& cancellation) {
  const FrameView frame = drawn.frame.view();
  if (drawn.tallies) return {digest(frame), scan(*drawn.tallies, options, background)};
  if (frame.format == PixelFormat::Rgba8) return digestAndScan(frame, options, background, cancellation);
  // A deep frame is scanned as it would be shown.
  return {digest(frame),
          scan(decodeRgba8(ImageSource::frame(frame)).view(), options, background, cancellation)};
}

DrawList lowerScene(const v1::Scene& scene, const v1::View& view, SceneAssets& assets,
                    const Cancellation& cancellation) {
  cancellation.throwIfFired();
  Ticket::expect(demandOfLowering(scene, view));
  return timed(Stage::Lower, [&] { return lower(scene, view, assets, cancellation); });
}

// It takes the list, whose memory the rest of a request then has.
DrawnFrame drawList(Lanes& lanes, DrawList&& given, v1::Lane lane, const std::optional<InkRule>& rule,
                    const Cancellation& cancellation) {
  const DrawList list = std::move(given);
  Ticket::expect(demandOfDrawing(list));
  DrawnFrame drawn = timed(Stage::Draw, [&] { return lanes.draw(list, lane, rule, cancellation); });
  if (RequestTrace* trace = currentTrace()) {
    trace->lane = drawn.lane;
    trace->laneReason = drawn.reason;
    ++trace->frames;
  }
  return drawn;
}

// For RenderReply and BenchReply.
template <typename Reply>
Reply replyAbout(const DrawnFrame& drawn, const SceneAssets& assets) {
  Reply reply;
  reply.set_width(drawn.frame.width);
  reply.set_height(drawn.frame.height);
  reply.set_lane(drawn.lane);
  reply.set_lane_reason(drawn.reason);
  reply.set_lane_detail(drawn.detail);
  reply.set_pixel_revision(kPixelRevision);
  *reply.mutable_provenance() = assets.provenance();
  return reply;
}

}  // namespace

std::optional<std::string> Rendered::takeFile() {
  if (!reply.has_png() && !reply.has_exr()) return std::nullopt;
  std::string file = std::move(reply.has_png() ? *reply.mutable_png() : *reply.mutable_exr());
  reply.clear_picture();
  return file;
}

std::optional<Owned<v1::Scene>> importFileOf(const v1::RenderRequest& request) {
  if (!request.has_file()) return std::nullopt;
  if (request.has_scene()) fail(ErrorCode::BadInput, "file: give either a scene or a file, not both");
  const v1::SceneFile& file = request.file();
  const StageTimer timer(Stage::Parse);
  return importOwnedScene(file.name().empty() ? "file" : file.name(), file.content(), file.options());
}

Engine::Engine(EngineOptions options) : limits_(options.limits.resolved()) {
  options.limits = limits_;
  if (options.assetCacheBytes) {
    assetCache_ =
        std::make_unique<AssetCache>(std::min(*options.assetCacheBytes, shareMemory(limits_).assetCache));
  }
  lanes_ = std::make_unique<Lanes>(options);
}

Engine::~Engine() = default;

void Engine::warmUp() { lanes_->prepare(v1::AUTO); }

int Engine::hardwareGpus() { return lanes_->hardwareGpus(); }

Admission& Engine::admission() {
  const std::lock_guard lock(admissionMutex_);
  if (!admission_) admission_ = std::make_unique<Admission>(limits_, hardwareGpus());
  return *admission_;
}

Rendered Engine::render(const v1::RenderRequest& request, const Cancellation& cancellation) {
  try {
    validateScanOptions(request.scan());
  } catch (const Error& error) {
    fail(error.code(), "scan.{}", error.what());
  }
  const v1::View view = viewOf(request);
  const std::optional<Owned<v1::Scene>> imported = importFileOf(request);
  const v1::Scene& scene = imported ? **imported : sceneOf(request);
  SceneAssets assets(scene, assetCache_.get());
  DrawList list = lowerScene(scene, view, assets, cancellation);
  const uint32_t background = request.skip_scan() ? 0 : sceneBackground(scene, view);
  DrawnFrame drawn =
      drawList(*lanes_, std::move(list), request.lane(),
               request.skip_scan() ? std::nullopt : ruleForTallies(request.scan(), background), cancellation);
  const FrameView frame = drawn.frame.view();

  Rendered rendered{replyAbout<v1::RenderReply>(drawn, assets)};
  rendered.reply.set_format(view.format());
  if (request.skip_scan()) {
    rendered.reply.set_digest(digest(frame));
  } else {
    const StageTimer timer(Stage::Scan);
    DigestAndScan found = examine(drawn, request.scan(), background, cancellation);
    rendered.reply.set_digest(std::move(found.digest));
    *rendered.reply.mutable_scan() = std::move(found.scan);
  }
  if (rendered.reply.digest() == request.known_digest()) return rendered;

  cancellation.throwIfFired();
  const StageTimer timer(Stage::Encode);
  if (request.picture() == v1::RenderRequest::PNG) rendered.reply.set_png(encodePng(frame));
  if (request.picture() == v1::RenderRequest::EXR) rendered.reply.set_exr(encodeImage(frame, "picture.exr"));
  if (request.picture() == v1::RenderRequest::RGBA) rendered.frame = std::move(drawn.frame);
  return rendered;
}

v1::ScanReply Engine::scan(const ImageSource& image, const v1::ScanOptions& options,
                           const Cancellation& cancellation) {
  cancellation.throwIfFired();
  validateScanOptions(options);
  const std::unique_ptr<ImageReader> reader = openImage(image);
  Ticket::expect(demandOfScanning(reader->info()));
  const Frame frame = timed(Stage::Parse, [&] { return readRgba8(*reader); });
  const StageTimer timer(Stage::Scan);
  v1::ScanReply reply;
  *reply.mutable_scan() = karat::scan(frame.view(), options, std::nullopt, cancellation);
  reply.set_pixel_revision(kPixelRevision);
  return reply;
}

v1::CompareReply Engine::compare(const ImageSource& expected, const ImageSource& actual,
                                 const v1::CompareOptions& options, bool diff,
                                 const Cancellation& cancellation) {
  if (currentTrace()) Ticket::expect(demandOfComparing(openImage(expected)->info(), options));
  const StageTimer timer(Stage::Compare);
  Comparison comparison =
      compareImages(expected, actual, options, diff ? DiffPicture::Png : DiffPicture::None, cancellation);
  v1::CompareReply reply;
  *reply.mutable_report() = std::move(comparison.report);
  reply.set_diff_png(std::move(comparison.diffPng));
  reply.set_pixel_revision(kPixelRevision);
  return reply;
}

v1::ConvertReply Engine::convert(v1::ConvertRequest request, const Cancellation& cancellation) {
  const std::string name = request.name().empty() ? "content" : request.name();
  v1::ConvertReply reply;
  *reply.mutable_scene() = request.has_scene()
                               ? std::move(*request.mutable_scene())
                               : importScene(name, std::move(*request.mutable_content()), request.options());
  try {
    SceneAssets assets(reply.scene(), assetCache_.get());
    Ticket::expect({.seconds = demandOfLowering(reply.scene(), {}).seconds});
    lower(reply.scene(), {}, assets, cancellation);
    *reply.mutable_provenance() = assets.provenance();
  } catch (const Error& error) {
    throw error.within(name);
  }
  reply.set_pixel_revision(kPixelRevision);
  return reply;
}

v1::PickReply Engine::pick(const v1::PickRequest& request, const Cancellation& cancellation) {
  SceneAssets assets(sceneOf(request), assetCache_.get());
  constexpr double kSecondsToPickAPixel = 1e-5;
  Ticket::expect({.seconds = demandOfLowering(request.scene(), request.view()).seconds +
                             kSecondsToPickAPixel * request.pixels_size() / 2});
  const StageTimer timer(Stage::Lower);
  return karat::pick(request, assets, cancellation);
}

v1::BenchReply Engine::bench(const v1::BenchRequest& request, const Cancellation& cancellation) {
  if (request.runs() > kMostBenchRuns) {
    fail(ErrorCode::OverLimit, "runs: {} is over the limit of {}", request.runs(), kMostBenchRuns);
  }
  Ticket::expect({.seconds = kBenchMs / 1000});
  SceneAssets assets(request.scene(), assetCache_.get());
  const auto draw = [&] {
    return drawList(*lanes_, lowerScene(sceneOf(request), request.view(), assets, cancellation),
                    request.lane(), std::nullopt, cancellation);
  };
  // The untimed run comes first, so that a bad scene is refused before a device is opened.
  DrawnFrame last = draw();
  lanes_->prepare(request.lane());

  std::vector<double> times;
  double totalMs = 0;
  const auto enough = [&] {
    if (request.runs() > 0) return times.size() == request.runs();
    return times.size() == kMostBenchRuns || (times.size() >= kFewestBenchRuns && totalMs >= kBenchMs);
  };
  while (!enough()) {
    last = {};
    assets.startAfresh();
    const auto start = Cancellation::Clock::now();
    last = draw();
    times.push_back(std::chrono::duration<double, std::milli>(Cancellation::Clock::now() - start).count());
    totalMs += times.back();
  }
  std::ranges::sort(times);

  auto reply = replyAbout<v1::BenchReply>(last, assets);
  reply.set_digest(digest(last.frame.view()));
  reply.mutable_render_ms()->set_min(times.front());
  reply.mutable_render_ms()->set_median((times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2);
  reply.set_runs(times.size());
  reply.set_threads(threadCount());
  reply.set_instruction_set(currentInstructionSet());
  return reply;
}

v1::InfoReply Engine::info() {
  v1::InfoReply info;
  info.set_version(KARAT_VERSION);
  info.set_pixel_revision(kPixelRevision);
  const Admission* const serving = [&] {
    const std::lock_guard lock(admissionMutex_);
    return admission_.get();
  }();
  lanes_->describe(info, serving == nullptr);
  info.set_threads(threadCount());
  info.set_instruction_set(currentInstructionSet());
  for (const std::string& name : availableInstructionSets()) info.add_instruction_sets(name);

  v1::InfoReply::Limits& limits = *info.mutable_limits();
  limits.set_frame_side(kMostFrameSide);
  limits.set_instances(kMostInstances);
  limits.set_glow_strokes(kMostGlowStrokes);
  limits.set_image_pixels(kMostImagePixels);
  limits.set_request_bytes(kMostRequestBytes);
  limits.set_asset_pixels(kMostAssetPixels);
  limits.set_asset_cache_bytes(assetCache_ ? assetCache_->mostBytes() : 0);
  limits.set_shaded_pixels(kMostShadedPixels);
  if (serving) {
    info.set_threads(limits_.threads);
    limits.set_request_bytes(serving->shares().mostBodyBytes);
    limits.set_memory_bytes(limits_.memoryBytes);
    limits.set_request_memory_bytes(serving->shares().requests);
    limits.set_queue(limits_.queue);
    limits.set_deadline_ms(limits_.deadline.count());
  }
  info.mutable_libraries()->insert({{"gRPC", KARAT_GRPC_VERSION},
                                    {"Highway", KARAT_HIGHWAY_VERSION},
                                    {"oneTBB", KARAT_TBB_VERSION},
                                    {"Protobuf", KARAT_PROTOBUF_VERSION}});
  return info;
}

}  // namespace karat
