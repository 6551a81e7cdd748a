// How the HTTP face answers, and records that it did.
#pragma once

#include <chrono>
#include <exception>

#include "kernel/net/http_server.h"
#include "server/face/request_record.h"

namespace karat {

HttpResponse responseOf(HttpStatus status, std::string body, const char* type);

// For conclude().
HttpResponse refusalFor(const std::exception_ptr& failure);

// One request, from its head to its response.
class HttpCall {
 public:
  // `method` labels metrics. The observer must outlive this.
  HttpCall(const HttpRequest& request, const char* method, const RequestObserver& observer);

  // Adds the request id, and records the request. The body of a failure is its message, and becomes JSON
  // here.
  HttpResponse conclude(HttpResponse response, const RequestTrace& trace = {});

 private:
  const RequestObserver& observer_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  RequestRecord record_;
};

}  // namespace karat
