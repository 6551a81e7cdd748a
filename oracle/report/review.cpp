#include "oracle/report/review.h"

#include <fmt/format.h>
#include <sys/random.h>

#include <array>
#include <charconv>

#include "kernel/base/error.h"
#include "kernel/message/write.h"
#include "oracle/golden/approve.h"
#include "oracle/golden/output_folder.h"
#include "oracle/report/page.h"

namespace karat {
namespace {

enum HttpStatus {
  kOk = 200,
  kBadRequest = 400,
  kForbidden = 403,
  kNotFound = 404,
  kConflict = 409,
  kFailure = 500
};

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

std::string valueOf(const std::map<std::string, std::string>& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : found->second;
}

std::string newSecret() {
  std::array<uint8_t, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) fail(ErrorCode::Fault, "the system gave no random bytes");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// Takes the same time however much of it matches.
bool startsWithSecret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= static_cast<uint8_t>(text[i] ^ secret[i]);
  return difference == 0;
}

// Any port will do, since an SSH tunnel changes it.
bool isLoopbackHost(std::string_view host) {
  if (!host.ends_with(']')) host = host.substr(0, host.rfind(':'));
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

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

HttpResponse ReviewSite::answer(const HttpRequest& request) {
  try {
    return route(request);
  } catch (const Error& error) {
    return reply(error.code() == ErrorCode::BadInput ? kBadRequest : kFailure, error.what());
  } catch (const std::exception& error) {
    return reply(kFailure, error.what());
  }
}

HttpResponse ReviewSite::route(const HttpRequest& request) {
  if (!isLoopbackHost(valueOf(request.headers, "host")) || !startsWithSecret(request.path, path_)) {
    return reply(kForbidden, "Open the whole address that karat review printed.");
  }
  const std::string file = request.path.substr(path_.size());
  if (request.isPost) return file == "approve" ? approveCases(request) : reply(kNotFound, "Not found.");
  if (file.empty()) {
    reload();
    const std::string review = fmt::format(R"("review": {{"run": "{}", "approved": {}}})", fingerprint_,
                                           toJson(approved_, ZeroValues::Omit));
    return reply(kOk, reportPage(result_, review), "text/html; charset=utf-8");
  }
  return pictures_.contains(file) ? reply(kOk, readOutputFile(out_, file), "image/png")
                                  : reply(kNotFound, "Not found.");
}

HttpResponse ReviewSite::approveCases(const HttpRequest& request) {
  const std::string run = valueOf(request.headers, "karat-run");
  if (run.empty() || valueOf(request.headers, "origin") != "http://" + valueOf(request.headers, "host")) {
    return reply(kForbidden, "Only the review page itself can approve.");
  }
  // Otherwise a check that ran meanwhile would have pictures approved that nobody has looked at.
  reload();
  if (run != fingerprint_)
    return reply(kConflict, "The check has run again since this page was loaded. Reload it.");

  v1::ApprovalReport report;
  for (auto& [variant, names] : namesByVariant(result_, valueOf(request.form, "cases"))) {
    const v1::ApprovalReport part = approve({.out = out_,
                                             .goldens = goldens_,
                                             .names = std::move(names),
                                             .variant = variant,
                                             .allowBlank = valueOf(request.form, "allowBlank") == "true"});
    for (const v1::ApprovalReport::Entry& entry : part.entries()) {
      *report.add_entries() = entry;
      if (entry.outcome() != v1::ApprovalReport::Entry::REFUSED) *approved_.add_entries() = entry;
      if (entry.outcome() == v1::ApprovalReport::Entry::WRITTEN)
        onWritten_(std::filesystem::path(part.goldens()) / entry.path());
    }
  }
  return reply(kOk, toJson(report, ZeroValues::Omit), "application/json");
}

}  // namespace karat
