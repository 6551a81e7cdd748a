#include "clients/cli/serve_command.h"

#include <algorithm>
#include <cctype>
#include <list>

#include "clients/cli/stop_signals.h"
#include "clients/cli/terminal.h"
#include "kernel/base/environment.h"
#include "kernel/net/secret.h"
#include "server/host/host.h"

namespace karat::cli {
namespace {

// Declares options that the environment can also give: --tls-cert is KARAT_TLS_CERT.
class Settings {
 public:
  void add(Arguments& arguments, const std::string& flag, const char* valueName, const Arguments::Setter& set,
           const std::string& help) {
    Setting& setting = settings_.emplace_back(Setting{flag, set});
    arguments.custom(
        flag, valueName,
        [&setting](const std::string& text) {
          setting.set(text);
          setting.given = true;
        },
        help);
  }

  void addSwitch(Arguments& arguments, const std::string& flag, bool& value, const std::string& help) {
    arguments.flag(flag, value, help);
    settings_.push_back({flag, [&value](const std::string& text) { value |= parseSwitch(text); }});
  }

  // After parsing.
  void applyEnvironment() const {
    for (const Setting& setting : settings_) {
      std::string name = "KARAT" + setting.flag.substr(1);
      std::ranges::transform(name, name.begin(), [](char c) { return c == '-' ? '_' : std::toupper(c); });
      if (!setting.given) withVariable(name, setting.set);
    }
  }

 private:
  struct Setting {
    std::string flag;
    Arguments::Setter set;
    bool given = false;
  };

  std::list<Setting> settings_;
};

template <typename T>
Arguments::Setter into(T& value) {
  return [&value](const std::string& text) { parseValue(text, value); };
}

Arguments::Setter addressInto(std::string& value) {
  return [&value](const std::string& text) { value = parseListenAddress(text).text(); };
}

template <typename Bytes>
Arguments::Setter mebibytesInto(Bytes& bytes) {
  return [&bytes](const std::string& text) { bytes = size_t{parsed<uint32_t>(text)} << 20; };
}

Arguments::Setter secondsInto(std::chrono::milliseconds& time, double least = 0) {
  return [&time, least](const std::string& text) {
    // gRPC counts milliseconds in 31 bits.
    constexpr double kMostSeconds = 2'000'000;
    const auto seconds = parsed<double>(text);
    if (seconds < least || seconds > kMostSeconds)
      fail(ErrorCode::BadInput, "it must be from {} to {} seconds", least, kMostSeconds);
    time = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  };
}

class ServeCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    const auto add = [&](const char* flag, const char* valueName, const Arguments::Setter& set,
                         const std::string& help) { settings_.add(arguments, flag, valueName, set, help); };
    const auto seconds = [](std::chrono::milliseconds time) { return time.count() / 1000; };
    ServerOptions& face = host_.face;
    ServerLimits& limits = host_.engine.limits;

    add("--listen", "HOST:PORT", addressInto(face.listen),
        fmt::format("For gRPC; default {}. Port 0 takes a free one", face.listen));
    add("--http", "HOST:PORT", addressInto(host_.http), "Also serve HTTP, and the playground");
    add("--health", "HOST:PORT", addressInto(host_.health), "A plaintext port with only gRPC health");
    add("--metrics", "HOST:PORT", addressInto(host_.metrics), "A plaintext port with only GET /metrics");

    add("--token-file", "FILE", into(tokenFile_), "Bearer tokens, one a line, besides KARAT_TOKEN");
    add("--tls-cert", "FILE", into(tlsFiles_.certificate),
        "Serve over TLS, with this certificate chain in PEM");
    add("--tls-key", "FILE", into(tlsFiles_.key), "Its key");
    add("--tls-client-ca", "FILE", into(tlsFiles_.authorities),
        "Demand client certificates from these authorities");
    settings_.addSwitch(arguments, "--allow-unauthenticated", face.access.allowUnauthenticated,
                        "Listen beyond loopback with neither tokens nor client certificates");

    add("--memory", "MIB", mebibytesInto(limits.memoryBytes),
        "The most that the server uses; default the cgroup's limit");
    add("--asset-cache", "MIB", mebibytesInto(host_.engine.assetCacheBytes),
        fmt::format("Memory for the fonts and images that clients send; default {}",
                    host_.engine.assetCacheBytes.value_or(0) >> 20));
    add(
        "--queue", "N",
        [&limits](const std::string& text) {
          limits.queue = std::min<uint32_t>(parsed<uint32_t>(text), INT32_MAX);
        },
        "Requests that may wait or run at once; the default grows with the threads");
    add("--deadline", "SECONDS", secondsInto(limits.deadline, 0.001),
        fmt::format("For requests that name none; default {}", seconds(limits.deadline)));

    settings_.addSwitch(arguments, "--require-gpu", host_.requireGpu,
                        "Be ready only while a hardware GPU can draw");
    add("--drain-delay", "SECONDS", secondsInto(host_.drainDelay),
        "After SIGTERM, say NOT_SERVING but take requests for this long; default 0");
    add("--grace", "SECONDS", secondsInto(face.grace),
        fmt::format("Then wait this long for requests under way; default {}", seconds(face.grace)));
    add("--max-connection-age", "SECONDS", secondsInto(face.mostConnectionAge),
        fmt::format("Have clients connect again after this long; default {}, and 0 is never",
                    seconds(face.mostConnectionAge)));
    add(
        "--log-level", "LEVEL", [this](const std::string& text) { host_.logLevel = parseLogLevel(text); },
        "info, warning, error or off; default info, which has a line for each request");
  }

  ExitCode run(const SharedOptions& shared) override {
    const StopSignals signals;
    settings_.applyEnvironment();
    host_.engine.lane = shared.lane;
    host_.engine.limits.threads = static_cast<int>(shared.threads);
    loadCredentials(host_.face.access);

    const Host host(host_);
    for (const std::string& line : host.announcements()) printEscapedLine(line);
    signals.wait();
    return ExitCode::Success;
  }

 private:
  void loadCredentials(Access& access) const {
    access.tls = loadTls(tlsFiles_);
    if (!tokenFile_.empty()) access.tokens = readTokenFile(tokenFile_);
    // It has no flag, which every user of the machine could read.
    withVariable("KARAT_TOKEN", [&](const std::string& text) {
      if (access.tokens.emplace_back(checkedToken(text)).empty()) fail(ErrorCode::BadInput, "it is blank");
    });
  }

  Settings settings_;
  HostOptions host_;
  TlsFiles tlsFiles_;
  std::filesystem::path tokenFile_;
};

}  // namespace

std::unique_ptr<Command> makeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace karat::cli
