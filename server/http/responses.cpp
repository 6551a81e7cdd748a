#include "server/http/responses.h"

#include <new>

#include "kernel/base/error.h"
#include "kernel/message/write.h"

namespace karat {
namespace {

HttpStatus httpStatusOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::BadInput:
      return HttpStatus::BadRequest;
    case ErrorCode::OverLimit:
      return HttpStatus::TooLarge;
    case ErrorCode::LaneUnavailable:
    case ErrorCode::MissingAsset:
      return HttpStatus::Unprocessable;
    case ErrorCode::Overloaded:
      return HttpStatus::Unavailable;
    case ErrorCode::Cancelled:
      return HttpStatus::ClientGone;
    case ErrorCode::DeadlineExceeded:
      return HttpStatus::Timeout;
    case ErrorCode::Fault:
      break;
  }
  return HttpStatus::Failure;
}

}  // namespace

HttpResponse responseOf(HttpStatus status, std::string body, const char* type) {
  return {status, std::move(body), {{"Content-Type", type}, {"X-Content-Type-Options", "nosniff"}}};
}

HttpResponse refusalFor(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return {httpStatusOf(error.code()), error.what()};
  } catch (const std::bad_alloc&) {
    return {HttpStatus::Unavailable, "the server is out of memory"};
  } catch (const std::exception& error) {
    return {HttpStatus::Failure, error.what()};
  }
}

HttpCall::HttpCall(const HttpRequest& request, const char* method, const RequestObserver& observer)
    : observer_(observer),
      record_{.id = requestIdFrom(valueOf(request.headers, kRequestIdHeader)),
              .method = method,
              .peer = request.peer} {}

HttpResponse HttpCall::conclude(HttpResponse response, const RequestTrace& trace) {
  if (response.status >= HttpStatus::BadRequest) {
    using enum RequestRecord::Outcome;
    constexpr size_t kMostMessageBytes = 4000;
    record_.outcome = response.status == HttpStatus::Failure ? Fault : Refusal;
    record_.error = response.body.substr(0, kMostMessageBytes);
    HttpResponse json = responseOf(response.status,
                                   fmt::format("{{\"error\": {}, \"requestId\": {}}}\n",
                                               jsonString(record_.error), jsonString(record_.id)),
                                   "application/json");
    json.headers.merge(response.headers);
    response = std::move(json);
  }
  response.headers[kRequestIdHeader] = record_.id;
  record_.status = std::to_string(static_cast<int>(response.status));
  record_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  record_.trace = trace;
  observer_(record_);
  return response;
}

}  // namespace karat
