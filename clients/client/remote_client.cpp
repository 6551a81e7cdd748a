// The Client that calls a server.
#include "clients/client/asset_offer.h"
#include "clients/client/connection.h"
#include "clients/client/remote_batch.h"
#include "clients/client/remote_frames.h"
#include "kernel/base/file.h"
#include "kernel/base/printable.h"

namespace karat {
namespace {

v1::ImageInput messageOf(const ImageSource& source) {
  v1::ImageInput image;
  // A file's name need not be UTF-8, which a string field must be.
  image.set_name(printable(source.name));
  if (const auto* path = std::get_if<std::filesystem::path>(&source.content)) {
    image.set_file(readFile(*path, kMostRequestBytes));
  } else if (const auto* bytes = std::get_if<std::string_view>(&source.content)) {
    image.set_file(bytes->data(), bytes->size());
  } else {
    const auto& view = std::get<FrameView>(source.content);
    if (view.format == PixelFormat::RgbaFloat) {
      fail(ErrorCode::BadInput, "{}: a server takes float32 pixels only as an image file", source.name);
    }
    v1::Frame& frame = *image.mutable_frame();
    frame.set_width(view.width);
    frame.set_height(view.height);
    for (const v1::PixelFormat format : {v1::RGBA16, v1::RGBA16F}) {
      if (pixelFormatOf(format) == view.format) frame.set_format(format);
    }
    frame.mutable_rgba()->reserve(view.rowBytes() * view.height);
    for (uint32_t y = 0; y < view.height; ++y) {
      frame.mutable_rgba()->append(reinterpret_cast<const char*>(view.row(y)), view.rowBytes());
    }
  }
  return image;
}

class RemoteClient final : public Client {
 public:
  explicit RemoteClient(const RemoteOptions& options) : connection_(options) {}

  Rendered render(Owned<v1::RenderRequest> request) override {
    return renderRemotely(connection_, std::move(request));
  }

  void renderBatch(const FrameBatch& batch) override { renderBatchRemotely(connection_, batch); }

  void renderFrames(v1::FramesRequest request, const FrameHandler& handle) override {
    renderFramesRemotely(connection_, std::move(request), handle);
  }

  v1::ScanReply scan(const ImageSource& image, const v1::ScanOptions& options) override {
    v1::ScanRequest request;
    *request.mutable_image() = messageOf(image);
    *request.mutable_options() = options;
    return call(&Stub::Scan, request);
  }

  v1::CompareReply compare(const ImageSource& expected, const ImageSource& actual,
                           const v1::CompareOptions& options, bool diff) override {
    v1::CompareRequest request;
    *request.mutable_expected() = messageOf(expected);
    *request.mutable_actual() = messageOf(actual);
    *request.mutable_options() = options;
    request.set_diff(diff);
    return call(&Stub::Compare, request);
  }

  v1::ConvertReply convert(v1::ConvertRequest request) override { return call(&Stub::Convert, request); }

  v1::PickReply pick(v1::PickRequest request) override {
    return offeringAssets(request, [&] { return call(&Stub::Pick, request); });
  }

  v1::BenchReply bench(v1::BenchRequest request) override {
    return offeringAssets(request, [&] { return call(&Stub::Bench, request); });
  }

  v1::InfoReply info() override { return call(&Stub::Info, v1::InfoRequest()); }

 private:
  using Stub = v1::Karat::Stub;

  template <typename Request, typename Reply>
  Reply call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
             const Request& request) {
    if (const auto refusal = connection_.refusalForSize(requireSendable(request))) throw Error(*refusal);
    Reply reply;
    const grpc::Status status = (connection_.stub().*method)(connection_.newCall().get(), request, &reply);
    if (!status.ok()) throw connection_.errorOf(status);
    connection_.noteAnswer();
    return reply;
  }

  Connection connection_;
};

}  // namespace

std::unique_ptr<Client> makeRemoteClient(const RemoteOptions& options) {
  return std::make_unique<RemoteClient>(options);
}

}  // namespace karat
