// The one seam through which a program draws, in its own process or on a server.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "canvas.h"
#include "error.h"
#include "frame.h"

namespace karat::api {

// The size and moment at which to draw. Geometry is scaled, never a finished picture.
struct View {
  // Fits the scene inside this box at its own aspect ratio. Give both sides or neither.
  uint32_t fit_width = 0;
  uint32_t fit_height = 0;
  double scale = 1;
  double time = 0;  // in seconds
};

// Threads may share the three render calls. begin() and present() are for one thread at a time.
class Renderer {
 public:
  virtual ~Renderer() = default;

  // Starts a frame, and drops any that was not presented. The canvas lasts until present().
  Canvas& begin(uint32_t width, uint32_t height, Rgba background = 0);
  Frame present(const View& view = {});

  Frame render(const Canvas& canvas, const View& view = {}) { return draw(canvas, view); }
  // A scene's file, or any other that `karat render` reads.
  Frame render_file(const std::filesystem::path& file, const View& view = {}) { return draw(file, view); }
  // A karat.v1.Scene as JSON.
  Frame render_json(std::string scene, const View& view = {}) { return draw(Json{std::move(scene)}, view); }

 protected:
  struct Json {
    std::string text;
  };
  using Subject = std::variant<std::reference_wrapper<const Canvas>, std::filesystem::path, Json>;

  virtual Frame draw(const Subject& subject, const View& view) = 0;

 private:
  std::optional<Canvas> canvas_;
};

// Draws in this process. 0 threads means one for each core.
std::unique_ptr<Renderer> make_local_renderer(Lane lane = Lane::Auto, int threads = 0);

// Draws on the server or farm at any gRPC target. TLS, and the token unless one is given, come from the same
// variables as for the karat program.
std::unique_ptr<Renderer> make_remote_renderer(const std::string& target, const std::string& token = "",
                                               Lane lane = Lane::Auto);

// Remote if KARAT_SERVER is set, and otherwise local, on the lane that KARAT_LANE names.
std::unique_ptr<Renderer> make_renderer();

}  // namespace karat::api
