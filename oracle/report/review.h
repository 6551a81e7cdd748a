// The site that `karat review` serves: a run's report, its pictures, and approval.
//
// Any page in the user's browser can send requests to loopback, and any user of the machine can connect to
// it. So every path starts with a secret, the Host must be a loopback name, an approval must come from the
// page's own origin with a header that no form can send, and the page cannot be framed. The output folder may
// come from someone else's CI run, so the page is made anew from its result, and only the pictures it names
// are served.
#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string>

#include "karat/v1/matrix.pb.h"
#include "kernel/base/parallel.h"
#include "kernel/net/http_server.h"

namespace karat {

class ReviewSite {
 public:
  using OnWritten = std::function<void(const std::filesystem::path& golden)>;

  // `goldens` is as in ApproveOptions. Fails if `out` holds no result.
  ReviewSite(std::filesystem::path out, std::filesystem::path goldens, OnWritten onWritten);

  // Of the page: "/SECRET/".
  const std::string& path() const { return path_; }

  // Any number of threads may call at once.
  HttpReaction answer(const HttpRequest& request);

 private:
  HttpResponse get(const std::string& file);
  void reload();
  HttpResponse approveCases(const HttpFields& headers, const HttpFields& form);

  std::filesystem::path out_;
  std::filesystem::path goldens_;
  OnWritten onWritten_;
  std::string path_;
  Workers workers_{threadCount()};
  std::mutex mutex_;  // for all below
  v1::RunResult result_;
  std::string fingerprint_;
  std::set<std::string> pictures_;
  v1::ApprovalReport approved_;  // since the result last changed, for a page that is reloaded
};

}  // namespace karat
