#include "server/host/host.h"

#include <fmt/format.h>

#include <optional>
#include <thread>

#include "kernel/base/ticker.h"
#include "server/grpc/health.h"
#include "server/grpc/server.h"
#include "server/host/metrics.h"
#include "server/http/http_face.h"

namespace karat {

class Host::Running {
 public:
  explicit Running(HostOptions options)
      : options_(std::move(options)),
        log_(options_.logLevel, options_.face.access.tokens),
        engine_(options_.engine) {
    if (options_.requireGpu && options_.engine.lane == v1::CPU)
      fail(ErrorCode::BadInput, "--require-gpu: a server with --lane cpu never opens one");
    // The faces check this too, but only after the GPU has been opened.
    for (const std::string& listen : {options_.face.listen, options_.http}) {
      if (!listen.empty()) options_.face.access.requireSafeToListenOn(parseListenAddress(listen));
    }
    engine_.warmUp();
    ready_ = hasWhatItNeeds();
    engine_.admission().observe([this](const RequestTrace& trace) { metrics_.countWork(trace); });
    options_.face.observer = [this](const RequestRecord& record) {
      metrics_.countRequest(record);
      log_.request(record);
    };
    openPorts();
    logStart();
    gpuWatch_ = startTicker(std::chrono::seconds(1), [this] { followGpus(); });
  }

  ~Running() {
    gpuWatch_ = {};
    setReady(false);
    log_.event(LogLevel::Info, "draining");
    std::this_thread::sleep_for(options_.drainDelay);
    {
      const std::jthread beside([this] { http_.reset(); });
      grpc_.reset();
    }
    log_.event(LogLevel::Info, "stopped");
  }

  std::vector<std::string> announcements;

 private:
  void openPorts() {
    grpc_.emplace(engine_, options_.face, ready_);
    announcements.push_back("listening on " + grpc_->address());
    const HttpReports reports{[this] { return ready_.load(); },
                              [this] {
                                return metrics_.scrape({engine_.admission().load(), ready_,
                                                        engine_.hardwareGpus(), log_.droppedLines()});
                              }};
    if (!options_.http.empty()) {
      ServerOptions face = options_.face;
      face.listen = options_.http;
      announcements.push_back("http on " + http_.emplace(engine_, face, reports).url());
    }
    if (!options_.health.empty())
      announcements.push_back("health on " + health_.emplace(options_.health, ready_).address().text());
    if (!options_.metrics.empty()) {
      metricsPort_.emplace(HttpServerOptions{options_.metrics}, metricsOnly(reports));
      announcements.push_back(fmt::format("metrics on http://{}/metrics", metricsPort_->address().text()));
    }
  }

  void logStart() {
    const ServerLimits& limits = engine_.admission().limits();
    log_.event(LogLevel::Info, fmt::format("Karat {}, pixel revision {}: {}; {} threads, {} MiB, {} GPUs",
                                           KARAT_VERSION, kPixelRevision, fmt::join(announcements, ", "),
                                           limits.threads, limits.memoryBytes >> 20, engine_.hardwareGpus()));
    if (!ready_) {
      const std::string problem = engine_.info().gpu_problem();
      log_.event(LogLevel::Warning, problem.empty() ? kNoGpu : fmt::format("{}: {}", kNoGpu, problem));
    }
    const Access& access = options_.face.access;
    if (isLoopback(options_.face.listen) && (options_.http.empty() || isLoopback(options_.http))) return;
    if (!access.authenticates()) {
      log_.event(LogLevel::Warning, "there is no authentication, so whoever can reach the server can use it");
    } else if (access.tls.certificate.empty()) {
      log_.event(LogLevel::Warning, "there is no TLS, so whoever can watch the network can read the token");
    }
  }

  bool hasWhatItNeeds() { return engine_.hardwareGpus() > 0 || !options_.requireGpu; }

  // Asking also has a lost device probed again.
  void followGpus() {
    if (hasWhatItNeeds() == ready_) return;
    setReady(!ready_);
    ready_ ? log_.event(LogLevel::Info, "ready: a GPU can draw") : log_.event(LogLevel::Warning, kNoGpu);
  }

  void setReady(bool ready) {
    ready_ = ready;
    if (health_) health_->setReady(ready);
    if (grpc_) grpc_->setReady(ready);
  }

  static constexpr const char* kNoGpu = "not ready: a GPU is required, and no hardware GPU can draw";

  HostOptions options_;
  Log log_;
  Metrics metrics_;
  Engine engine_;
  std::atomic<bool> ready_ = false;
  // These two answer until the drain is over.
  std::optional<HealthPort> health_;
  std::optional<HttpServer> metricsPort_;
  std::optional<Server> grpc_;
  std::optional<HttpFace> http_;
  std::jthread gpuWatch_;
};

Host::Host(HostOptions options) : running_(std::make_unique<Running>(std::move(options))) {}

Host::~Host() = default;

const std::vector<std::string>& Host::announcements() const { return running_->announcements; }

}  // namespace karat
