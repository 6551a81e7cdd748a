// The public Renderer, over the same Client that the karat program uses.
#include "clients/cpp/include/karat/renderer.h"

#include <strings.h>

#include "clients/client/client.h"
#include "clients/cpp/boundary.h"
#include "clients/cpp/canvas_scene.h"
#include "kernel/base/parallel.h"
#include "kernel/import/import.h"
#include "kernel/message/read.h"

namespace karat::api {
namespace {

static_assert(int{v1::CPU} == static_cast<int>(Lane::Cpu) && int{v1::GPU} == static_cast<int>(Lane::Gpu));

Scan scanOf(const v1::ScanReport& report) {
  Scan scan{report.spoke_score(), report.high_freq_ratio(), report.coverage(),
            report.lit_px(),      report.painted_px(),      {report.centroid().x(), report.centroid().y()}};
  if (const v1::PixelBox& box = report.bbox(); report.has_bbox())
    scan.bbox = {box.x(), box.y(), box.width(), box.height()};
  if (report.has_spoke_origin()) scan.spoke_origin = {report.spoke_origin().x(), report.spoke_origin().y()};
  return scan;
}

Frame frameOf(const Rendered& rendered) {
  const v1::RenderReply& reply = rendered.reply;
  const FrameView pixels = rendered.frame.view();
  Frame frame{pixels.width,
              pixels.height,
              {pixels.row(0), pixels.row(pixels.height)},
              reply.digest(),
              static_cast<Lane>(reply.lane()),
              scanOf(reply.scan())};
  frame.warnings.assign(reply.provenance().warnings().begin(), reply.provenance().warnings().end());
  for (const std::string& character : reply.provenance().missing_glyphs())
    frame.warnings.push_back(fmt::format("no font has {}", character));
  return frame;
}

class ClientRenderer final : public Renderer {
 public:
  ClientRenderer(std::unique_ptr<Client> client, Lane lane, int threads)
      : workers_(threads), client_(std::move(client)), lane_(static_cast<v1::Lane>(lane)) {}

 private:
  static v1::Scene read(const Subject& subject) {
    if (const auto* file = std::get_if<std::filesystem::path>(&subject)) return importSceneFile(*file);
    const auto* json = std::get_if<Json>(&subject);
    if (!json) return sceneOf(std::get<0>(subject));
    v1::Scene scene;
    readJson(json->text, scene);
    return scene;
  }

  Frame draw(const Subject& subject, const View& view) override {
    v1::RenderRequest request;
    request.set_lane(lane_);
    request.set_picture(v1::RenderRequest::RGBA);
    v1::View& fields = *request.mutable_view();
    fields.set_fit_width(view.fit_width);
    fields.set_fit_height(view.fit_height);
    fields.set_scale(view.scale);
    fields.set_time(view.time);

    Frame frame;
    withPublicErrors([&] {
      workers_.run([&] {
        *request.mutable_scene() = read(subject);
        frame = frameOf(client_->render(std::move(request)));
      });
    });
    return frame;
  }

  Workers workers_;
  std::unique_ptr<Client> client_;
  v1::Lane lane_;
};

Lane laneFromEnvironment() {
  const std::string name = variableOr("KARAT_LANE", "auto");
  for (const v1::Lane lane : {v1::AUTO, v1::CPU, v1::GPU}) {
    if (strcasecmp(name.c_str(), v1::Lane_Name(lane).c_str()) == 0) return static_cast<Lane>(lane);
  }
  throw Error(fmt::format("KARAT_LANE: expected auto, cpu or gpu, not \"{}\"", name));
}

}  // namespace

Canvas& Renderer::begin(uint32_t width, uint32_t height, Rgba background) {
  return canvas_.emplace(Canvas{width, height, background});
}

Frame Renderer::present(const View& view) {
  const std::optional<Canvas> canvas = std::exchange(canvas_, std::nullopt);
  if (!canvas) throw Error("present() needs a begin() before it");
  return render(*canvas, view);
}

std::unique_ptr<Renderer> make_local_renderer(Lane lane, int threads) {
  return withPublicErrors([&] { return std::make_unique<ClientRenderer>(makeLocalClient(), lane, threads); });
}

std::unique_ptr<Renderer> make_remote_renderer(const std::string& target, const std::string& token,
                                               Lane lane) {
  return withPublicErrors([&] {
    RemoteOptions options = remoteOptionsFromEnvironment();
    options.target = target;
    if (!token.empty()) options.token = token;
    return std::make_unique<ClientRenderer>(makeRemoteClient(options), lane, 0);
  });
}

std::unique_ptr<Renderer> make_renderer() {
  const std::string server = variableOr("KARAT_SERVER", "");
  const Lane lane = laneFromEnvironment();
  return server.empty() ? make_local_renderer(lane) : make_remote_renderer(server, "", lane);
}

}  // namespace karat::api
