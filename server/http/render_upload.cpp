#include "server/http/render_upload.h"

#include <future>

#include "kernel/message/text_value.h"
#include "server/engine/admission.h"
#include "server/engine/body.h"
#include "server/http/render_order.h"

namespace karat {
namespace {

constexpr std::chrono::milliseconds kClientCheckInterval{25};

class RenderUpload final : public HttpUpload {
 public:
  RenderUpload(Engine& engine, const HttpRequest& request, HttpCall call)
      : engine_(engine), admission_(engine.admission()), request_(request), call_(std::move(call)) {}

  // All that can be refused on the head alone.
  std::optional<HttpResponse> begin() try {
    const std::string encoding = lowerCased(valueOf(request_.headers, "content-encoding"));
    compressed_ = encoding == "gzip" || encoding == "deflate";
    if (!compressed_ && !encoding.empty() && encoding != "identity")
      return call_.conclude(
          {HttpStatus::UnsupportedMediaType, "Content-Encoding: only gzip and deflate are read"});
    if (lowerCased(valueOf(request_.headers, "content-type")).starts_with("multipart/")) {
      return call_.conclude(
          {HttpStatus::UnsupportedMediaType,
           "send the file itself as the body, as curl's --data-binary @FILE does, and not a form"});
    }
    order_ = std::make_unique<RenderOrder>(request_);
    ticket_ = admission_.admit({stop_.get_token()});
    makeRoom(request_.bodyBytes.value_or(0));
    return std::nullopt;
  } catch (const std::exception&) {
    return refuse(std::current_exception());
  }

  std::optional<HttpResponse> take(std::string_view piece) override try {
    ticket_->cancellation().throwIfFired();
    // Only a body that comes in chunks outgrows its room.
    if (const size_t needed = body_.size() + piece.size(); needed > room_)
      makeRoom(std::max(needed, std::min(2 * room_, admission_.shares().mostBodyBytes)));
    body_.append(piece);
    return std::nullopt;
  } catch (const std::exception&) {
    return refuse(std::current_exception());
  }

  HttpResponse finish() override {
    HttpResponse response;
    const auto done = std::make_shared<std::promise<std::exception_ptr>>();
    std::future<std::exception_ptr> outcome = done->get_future();
    admission_.post(
        ticket_, [&] { response = order_->fill(engine_, takeBody(), ticket_->cancellation()); },
        [done](const std::exception_ptr& failure) { done->set_value(failure); });
    while (outcome.wait_for(kClientCheckInterval) != std::future_status::ready) {
      if (request_.isAbandoned()) stop_.request_stop();
    }
    if (const std::exception_ptr failure = outcome.get()) return refuse(failure);
    ticket_->keepOnly(response.body.capacity());
    onUnread_.emplace(ticket_->unread(), request_.hangUp);
    return call_.conclude(std::move(response), ticket_->trace());
  }

 private:
  void makeRoom(size_t bytes) {
    ticket_->reserveBody(bytes - room_);
    body_.reserve(bytes);
    room_ = bytes;
  }

  std::string takeBody() {
    std::string body = std::move(body_);
    if (!compressed_) return body;
    return timed(Stage::Parse, [&] { return inflateBody(body, admission_.shares().mostBodyBytes); });
  }

  HttpResponse refuse(const std::exception_ptr& failure) {
    HttpResponse response = refusalFor(failure);
    if (response.status == HttpStatus::Unavailable) {
      response.headers["Retry-After"] =
          std::to_string(std::chrono::ceil<std::chrono::seconds>(admission_.retryAfter()).count());
    }
    // The rest of the body may take a while to pass, and needs none of this.
    std::string().swap(body_);
    const std::shared_ptr<Ticket> ticket = std::move(ticket_);
    return call_.conclude(std::move(response), ticket ? ticket->trace() : RequestTrace());
  }

  Engine& engine_;
  Admission& admission_;
  const HttpRequest& request_;
  HttpCall call_;
  std::unique_ptr<RenderOrder> order_;
  bool compressed_ = false;
  std::stop_source stop_;
  std::shared_ptr<Ticket> ticket_;
  std::string body_;
  size_t room_ = 0;
  std::optional<std::stop_callback<std::function<void()>>> onUnread_;
};

}  // namespace

HttpReaction startRenderUpload(Engine& engine, const HttpRequest& request, HttpCall call) {
  auto upload = std::make_unique<RenderUpload>(engine, request, std::move(call));
  if (std::optional<HttpResponse> refusal = upload->begin()) return std::move(*refusal);
  return upload;
}

}  // namespace karat
