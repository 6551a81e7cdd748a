// Everything that Karat does for a caller. The gRPC face and the in-process client both call this, so there
// is no second code path for local use.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "karat/v1/service.pb.h"
#include "kernel/base/cancellation.h"
#include "kernel/draw/frame.h"
#include "kernel/gpu/gpu_lane.h"
#include "kernel/image/image.h"
#include "kernel/message/owned.h"
#include "server/engine/lane_choice.h"
#include "server/engine/limits.h"

namespace karat {

struct EngineOptions {
  // What requests for AUTO get. CPU also keeps Vulkan closed, and refuses requests for the GPU.
  v1::Lane lane = v1::AUTO;
  // For assets and decoded images. Without a cache nothing is hashed or kept, and no asset can come as a
  // hash. It never gets more than its share of `limits`.
  std::optional<size_t> assetCacheBytes = size_t{512} << 20;
  // They bind only work that goes through admission().
  ServerLimits limits;
  CostModel costs;
  // How soon a lost GPU is probed again. Each failure doubles it, up to 64 times.
  std::chrono::milliseconds reprobeAfter{5000};
  // Tests wrap this to stage faults.
  std::function<GpuLane(const GpuOptions&)> openGpu = openGpuLane;
};

struct Rendered {
  // It holds the PNG or EXR, if one was asked for. Raw pixels are never copied into it.
  v1::RenderReply reply;
  // Empty unless RGBA was asked for and the digest is not the known one.
  Frame frame;

  // Moves the PNG or EXR out of the reply, if it has one.
  std::optional<std::string> takeFile();
};

constexpr PixelFormat pixelFormatOf(v1::PixelFormat format) {
  if (format == v1::RGBA16F) return PixelFormat::RgbaHalf;
  return format == v1::RGBA16 ? PixelFormat::Rgba16 : PixelFormat::Rgba8;
}

// The scene that a request gives as a file. Nothing if it gives none so.
std::optional<Owned<v1::Scene>> importFileOf(const v1::RenderRequest& request);

class Admission;
class AssetCache;
class Lanes;

// Any number of threads may call at once. A call works on the threads of the current Workers, and throws
// Error.
class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  ~Engine();

  // For long-lived callers: opens the GPU now, so that no request waits for it. Fails if the options demand
  // the GPU lane and there is none.
  void warmUp();
  // How many hardware GPUs can draw now. It never waits, and has a lost one probed again when that is due.
  int hardwareGpus();

  // For servers: the gate that their requests pass. It is made on first use, which should follow warmUp().
  Admission& admission();

  Rendered render(const v1::RenderRequest& request, const Cancellation& cancellation = {});
  v1::ScanReply scan(const ImageSource& image, const v1::ScanOptions& options,
                     const Cancellation& cancellation = {});
  v1::CompareReply compare(const ImageSource& expected, const ImageSource& actual,
                           const v1::CompareOptions& options, bool diff,
                           const Cancellation& cancellation = {});
  v1::ConvertReply convert(v1::ConvertRequest request, const Cancellation& cancellation = {});
  v1::PickReply pick(const v1::PickRequest& request, const Cancellation& cancellation = {});
  v1::BenchReply bench(const v1::BenchRequest& request, const Cancellation& cancellation = {});
  v1::InfoReply info();

 private:
  const ServerLimits limits_;
  std::unique_ptr<AssetCache> assetCache_;
  std::unique_ptr<Lanes> lanes_;
  std::mutex admissionMutex_;
  std::unique_ptr<Admission> admission_;  // last, so that its work ends before the rest goes
};

}  // namespace karat
