// One way to ask for work, whether an Engine in this process does it or a server does.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "kernel/base/error.h"
#include "kernel/net/tls.h"
#include "server/engine/engine.h"
#include "server/engine/frame_sequence.h"

namespace karat {

using BatchOutcome = std::variant<Rendered, Error>;

// Frames 0 to count - 1. Both functions are called in any order, from several threads at once.
struct FrameBatch {
  size_t count = 0;
  // Called as each frame's turn comes, so that only a few scenes are in memory. An Error that it throws
  // becomes that frame's outcome.
  std::function<Owned<v1::RenderRequest>(size_t index)> request;
  // Called once for each frame. If it throws, the batch is abandoned and the exception reaches the caller.
  std::function<void(size_t index, BatchOutcome outcome)> done;
};

// The calls are Engine's. Any number of threads may call at once. A failure is an Error with the same code
// and message from either implementation; a server that cannot be reached is a Fault.
class Client {
 public:
  virtual ~Client() = default;

  virtual Rendered render(Owned<v1::RenderRequest> request) = 0;
  // Returns when every frame is done. All have this release's pixel revision. A frame that a server leaves
  // unanswered is sent again, a few times at most. Throws if no server is left, and then some have no
  // outcome.
  virtual void renderBatch(const FrameBatch& batch) = 0;
  // Calls `handle` for each frame in order, and draws only a few ahead of it.
  virtual void renderFrames(v1::FramesRequest request, const FrameHandler& handle) = 0;
  virtual v1::ScanReply scan(const ImageSource& image, const v1::ScanOptions& options) = 0;
  // Resolve a mask_file first, with loadMaskFile.
  virtual v1::CompareReply compare(const ImageSource& expected, const ImageSource& actual,
                                   const v1::CompareOptions& options, bool diff) = 0;
  virtual v1::ConvertReply convert(v1::ConvertRequest request) = 0;
  virtual v1::PickReply pick(v1::PickRequest request) = 0;
  virtual v1::BenchReply bench(v1::BenchRequest request) = 0;
  virtual v1::InfoReply info() = 0;
};

// Works on the threads of the current Workers.
std::unique_ptr<Client> makeLocalClient(EngineOptions options = {});

struct RemoteOptions {
  std::string target;  // any gRPC target; calls go to its addresses in turn
  std::string token;   // sent as a bearer token, unless empty
  // Naming any of the files turns TLS on too. Without authorities, the system's are trusted.
  bool tls = false;
  TlsFiles tlsFiles;
  // How many streams a batch keeps open, and so how many servers it keeps busy.
  uint32_t streams = 8;
  // How long to keep trying once servers that had answered no longer do.
  std::chrono::milliseconds patience{30'000};
};

// From KARAT_SERVER, KARAT_TOKEN or KARAT_TOKEN_FILE, KARAT_TLS, KARAT_TLS_CA, KARAT_TLS_CLIENT_CERT and
// KARAT_TLS_CLIENT_KEY.
RemoteOptions remoteOptionsFromEnvironment();

// Connects on first use. Large assets go as hashes first, and again as bytes if the server lacks them.
std::unique_ptr<Client> makeRemoteClient(const RemoteOptions& options);

}  // namespace karat
