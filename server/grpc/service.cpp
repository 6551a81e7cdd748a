#include "server/grpc/service.h"

#include "karat/v1/service.grpc.pb.h"
#include "server/grpc/arrival.h"
#include "server/grpc/batch_stream.h"
#include "server/grpc/frames_stream.h"
#include "server/grpc/status.h"
#include "server/grpc/wire.h"

namespace karat {
namespace {

// The picture borrows from `image`.
ImageSource sourceOf(const v1::ImageInput& image, const char* field) {
  std::string name = image.name().empty() ? field : image.name();
  if (image.has_file()) return ImageSource::bytes(image.file(), std::move(name));
  if (!image.has_frame()) fail(ErrorCode::BadInput, "{}: give a file or a frame", field);

  const v1::Frame& frame = image.frame();
  const uint64_t pixels = uint64_t{frame.width()} * frame.height();
  if (pixels == 0) fail(ErrorCode::BadInput, "{}.frame: width and height must be at least 1", field);
  if (pixels > kMostImagePixels || std::max(frame.width(), frame.height()) > kLongestImageSide) {
    fail(ErrorCode::OverLimit, "{}.frame: {}x{} is over the limit of {} pixels, or {} a side", field,
         frame.width(), frame.height(), kMostImagePixels, kLongestImageSide);
  }
  FrameView view{frame.width(), frame.height(), pixelFormatOf(frame.format()),
                 reinterpret_cast<const uint8_t*>(frame.rgba().data())};
  view.stride = view.rowBytes();
  if (frame.rgba().size() != view.stride * view.height) {
    fail(ErrorCode::BadInput, "{}.frame.rgba: {}x{} pixels take {} bytes, not {}", field, view.width,
         view.height, view.stride * view.height, frame.rgba().size());
  }
  return ImageSource::frame(view, std::move(name));
}

class UnaryCall final : public grpc::ServerUnaryReactor {
 public:
  UnaryCall(grpc::CallbackServerContext& call, Admission& admission) : call_(call), admission_(admission) {}

  // answer(arrival) gives the reply.
  template <typename Answer>
  void start(grpc::ByteBuffer& in, grpc::ByteBuffer& out, Answer answer) {
    const grpc::Status refusal =
        statusOfAttempt([&] { arrival_.emplace(admission_, in, cancellationOf(call_, stop_)); });
    if (!arrival_) return finish(refusal);
    Arrival& arrival = *arrival_;
    admission_.post(
        arrival.ticket(), [&arrival, &out, answer] { answer(arrival).Swap(&out); },
        [this, &arrival, &out](const std::exception_ptr& failure) {
          if (failure) out.Clear();
          arrival.awaitSending(out.Length(), call_);
          finish(statusOf(failure));
        });
  }

 private:
  void finish(const grpc::Status& status) {
    if (status.error_code() == grpc::RESOURCE_EXHAUSTED) {
      call_.AddTrailingMetadata("grpc-retry-pushback-ms", std::to_string(admission_.retryAfter().count()));
    }
    Finish(status);
  }

  void OnCancel() override { stop_.request_stop(); }
  void OnDone() override { delete this; }

  grpc::CallbackServerContext& call_;
  Admission& admission_;
  std::stop_source stop_;
  std::optional<Arrival> arrival_;
};

// Raw methods take and give bytes. With typed ones, gRPC would parse on its own threads, let unknown fields
// through, and call a damaged request UNIMPLEMENTED.
using RawService = v1::Karat::WithRawCallbackMethod_Render<v1::Karat::WithRawCallbackMethod_RenderBatch<
    v1::Karat::WithRawCallbackMethod_Scan<v1::Karat::WithRawCallbackMethod_Compare<
        v1::Karat::WithRawCallbackMethod_Convert<v1::Karat::WithRawCallbackMethod_Bench<
            v1::Karat::WithRawCallbackMethod_RenderFrames<v1::Karat::WithRawCallbackMethod_Pick<
                v1::Karat::WithRawCallbackMethod_Info<v1::Karat::Service>>>>>>>>>;

class KaratService final : public RawService {
 public:
  KaratService(Engine& engine) : engine_(engine), admission_(engine.admission()) {}

 private:
  using Call = grpc::CallbackServerContext;
  using Bytes = grpc::ByteBuffer;
  using Reactor = grpc::ServerUnaryReactor;

  Reactor* Render(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::RenderRequest>(call, in, out, [this](auto& request, auto& cancellation) {
      return engine_.render(request, cancellation);
    });
  }

  RawStreamReactor* RenderBatch(Call* call) override { return startBatchStream(*call, engine_); }

  RawWriteReactor* RenderFrames(Call* call, const Bytes* in) override {
    return startFramesStream(*call, const_cast<Bytes&>(*in), engine_);
  }

  Reactor* Pick(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::PickRequest>(call, in, out, [this](auto& request, auto& cancellation) {
      return engine_.pick(request, cancellation);
    });
  }

  Reactor* Scan(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::ScanRequest>(call, in, out, [this](auto& request, auto& cancellation) {
      return engine_.scan(sourceOf(request.image(), "image"), request.options(), cancellation);
    });
  }

  Reactor* Compare(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::CompareRequest>(call, in, out, [this](auto& request, auto& cancellation) {
      const ImageSource expected = sourceOf(request.expected(), "expected");
      const ImageSource actual = sourceOf(request.actual(), "actual");
      return engine_.compare(expected, actual, request.options(), request.diff(), cancellation);
    });
  }

  Reactor* Convert(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::ConvertRequest>(call, in, out, [this](auto& request, auto& cancellation) {
      return engine_.convert(std::move(request), cancellation);
    });
  }

  Reactor* Bench(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::BenchRequest>(call, in, out, [this](auto& request, auto& cancellation) {
      return engine_.bench(request, cancellation);
    });
  }

  Reactor* Info(Call* call, const Bytes* in, Bytes* out) override {
    return unary<v1::InfoRequest>(call, in, out, [this](auto&, auto&) { return engine_.info(); });
  }

  template <typename Request, typename Handler>
  Reactor* unary(Call* call, const Bytes* in, Bytes* out, Handler handle) {
    auto* reactor = new UnaryCall(*call, admission_);
    // The buffer is this call's own. Emptying it early takes a large request out of the peak.
    reactor->start(const_cast<Bytes&>(*in), *out, [handle](Arrival& arrival) {
      const Owned<Request> request;
      arrival.decode(*request);
      return encodeReply(handle(*request, arrival.ticket()->cancellation()));
    });
    return reactor;
  }

  Engine& engine_;
  Admission& admission_;
};

}  // namespace

std::unique_ptr<grpc::Service> makeService(Engine& engine) { return std::make_unique<KaratService>(engine); }

}  // namespace karat
