// The settings that a server's faces have in common.
#pragma once

#include <chrono>
#include <string>

#include "server/face/access.h"
#include "server/face/request_record.h"

namespace karat {

struct ServerOptions {
  // HOST:PORT. Port 0 takes a free one.
  std::string listen = "127.0.0.1:50051";
  // How long requests under way may take to finish when the server stops.
  std::chrono::milliseconds grace{20'000};
  // Clients are then told to connect again, which is how they find new servers. Zero sets no limit.
  std::chrono::milliseconds mostConnectionAge{60'000};
  Access access;
  RequestObserver observer = [](const RequestRecord& /*record*/) {};
};

}  // namespace karat
