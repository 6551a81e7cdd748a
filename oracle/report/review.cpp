#include "oracle/report/review.h"

#include <fmt/format.h>

#include <charconv>

#include "kernel/base/error.h"
#include "kernel/message/write.h"
#include "kernel/net/secret.h"
#include "oracle/golden/approve.h"
#include "oracle/golden/output_folder.h"
#include "oracle/report/page.h"

namespace karat {
namespace {

constexpr size_t kMostFormBytes = size_t{16} << 20;

HttpResponse reply(HttpStatus status, std::string body, const char* type = "text/plain; charset=utf-8") {
  return {status,
          std::move(body),
          {{"Content-Type", type},
           {"Cache-Control", "no-store"},
           {"Content-Security-Policy", "frame-ancestors 'none'"},
           {"Cross-Origin-Opener-Policy", "same-origin"},
           {"Cross-Origin-Resource-Policy", "same-origin"},
           {"Referrer-Policy", "same-origin"},
           {"X-Content-Type-Options", "nosniff"}}};
}

HttpResponse replyOrError(const std::function<HttpResponse()>& answer) {
  try {
    return answer();
  } catch (const Error& error) {
    return reply(error.code() == ErrorCode::BadInput ? HttpStatus::BadRequest : HttpStatus::Failure,
                 error.what());
  } catch (const std::exception& error) {
    return reply(HttpStatus::Failure, error.what());
  }
}

class FormUpload final : public HttpUpload {
 public:
  explicit FormUpload(std::function<HttpResponse(const HttpFields&)> answer) : answer_(std::move(answer)) {}

  std::optional<HttpResponse> take(std::string_view piece) override {
    if (body_.append(piece).size() > kMostFormBytes)
      return reply(HttpStatus::TooLarge, "The form is too large.");
    return std::nullopt;
  }

  HttpResponse finish() override {
    return replyOrError([this] { return answer_(parseForm(body_)); });
  }

 private:
  std::function<HttpResponse(const HttpFields&)> answer_;
  std::string body_;
};

// The plain goldens come last, since a variant that fell back to one is refused once that has changed.
using NamesByVariant = std::map<std::string, std::vector<std::string>, std::greater<>>;

// From indices of results, as in "0,4,5".
NamesByVariant namesByVariant(const v1::RunResult& run, std::string_view indices) {
  NamesByVariant names;
  for (const char *at = indices.data(), *end = at + indices.size();; ++at) {
    int index = -1;
    at = std::from_chars(at, end, index).ptr;
    if (index < 0 || index >= run.cases_size() || (at != end && *at != ',')) {
      fail(ErrorCode::BadInput, "cases: expected indices of results, with commas between them");
    }
    names[run.cases(index).variant()].push_back(run.cases(index).name());
    if (at == end) return names;
  }
}

}  // namespace

ReviewSite::ReviewSite(std::filesystem::path out, std::filesystem::path goldens, OnWritten onWritten)
    : out_(std::move(out)),
      goldens_(std::move(goldens)),
      onWritten_(std::move(onWritten)),
      path_(fmt::format("/{}/", newSecret())) {
  reload();
}

void ReviewSite::reload() {
  result_ = readRunResult(out_);
  std::string fingerprint = std::to_string(std::hash<std::string>()(toBinary(result_)));
  if (fingerprint == fingerprint_) return;
  fingerprint_ = std::move(fingerprint);
  approved_.Clear();
  pictures_.clear();
  for (const v1::CaseResult& each : result_.cases()) {
    pictures_.insert({each.expected_picture(), each.actual_picture(), each.diff_picture()});
  }
}

HttpReaction ReviewSite::answer(const HttpRequest& request) {
  // Any port will do, since an SSH tunnel changes it.
  if (!isLoopback(valueOf(request.headers, "host")) ||
      !equalsSecret(request.path.substr(0, path_.size()), path_)) {
    return reply(HttpStatus::Forbidden, "Open the whole address that karat review printed.");
  }
  const std::string file = request.path.substr(path_.size());
  if (request.method == "GET") return replyOrError([&] { return get(file); });
  if (request.method != "POST" || file != "approve") return reply(HttpStatus::NotFound, "Not found.");
  return std::make_unique<FormUpload>([this, &request](const HttpFields& form) {
    HttpResponse response;
    workers_.run([&] { response = approveCases(request.headers, form); });
    return response;
  });
}

HttpResponse ReviewSite::get(const std::string& file) {
  const std::lock_guard lock(mutex_);
  if (file.empty()) {
    reload();
    const std::string review = fmt::format(R"("review": {{"run": "{}", "approved": {}}})", fingerprint_,
                                           toJson(approved_, ZeroValues::Omit));
    return reply(HttpStatus::Ok, reportPage(result_, review), "text/html; charset=utf-8");
  }
  return pictures_.contains(file) ? reply(HttpStatus::Ok, readOutputFile(out_, file), "image/png")
                                  : reply(HttpStatus::NotFound, "Not found.");
}

HttpResponse ReviewSite::approveCases(const HttpFields& headers, const HttpFields& form) {
  const std::lock_guard lock(mutex_);
  const std::string run = valueOf(headers, "karat-run");
  if (run.empty() || valueOf(headers, "origin") != "http://" + valueOf(headers, "host")) {
    return reply(HttpStatus::Forbidden, "Only the review page itself can approve.");
  }
  // Otherwise a check that ran meanwhile would have pictures approved that nobody has looked at.
  reload();
  if (run != fingerprint_)
    return reply(HttpStatus::Conflict, "The check has run again since this page was loaded. Reload it.");

  v1::ApprovalReport report;
  for (auto& [variant, names] : namesByVariant(result_, valueOf(form, "cases"))) {
    const v1::ApprovalReport part = approve({.out = out_,
                                             .goldens = goldens_,
                                             .names = std::move(names),
                                             .variant = variant,
                                             .allowBlank = valueOf(form, "allowBlank") == "true"});
    for (const v1::ApprovalReport::Entry& entry : part.entries()) {
      *report.add_entries() = entry;
      if (entry.outcome() != v1::ApprovalReport::Entry::REFUSED) *approved_.add_entries() = entry;
      if (entry.outcome() == v1::ApprovalReport::Entry::WRITTEN)
        onWritten_(std::filesystem::path(part.goldens()) / entry.path());
    }
  }
  return reply(HttpStatus::Ok, toJson(report, ZeroValues::Omit), "application/json");
}

}  // namespace karat
