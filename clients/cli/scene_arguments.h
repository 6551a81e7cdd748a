// SCENE, --size, --scale, --time and --effects, for the commands that draw one scene.
#pragma once

#include <filesystem>

#include "clients/cli/command.h"
#include "clients/cli/import_flags.h"
#include "clients/cli/warnings.h"
#include "kernel/import/import.h"

namespace karat::cli {

class SceneArguments {
 public:
  void declare(Arguments& arguments);

  // Whether writing there would destroy the scene's own file.
  bool isAt(const std::filesystem::path& path) const {
    std::error_code missing;
    return std::filesystem::is_regular_file(path, missing) &&
           std::filesystem::equivalent(path_, path, missing);
  }

  // Fills in a request's scene, view and lane, and returns what `send` makes of it. The Engine's errors name
  // a field; this adds the file.
  template <typename Request, typename Send>
  auto submit(Request request, const SharedOptions& shared, Send send) const {
    *request.mutable_scene() = importSceneFile(path_, importFlags_.options());
    setViewAndLane(request, shared);
    return sendNamingFile(std::move(request), shared, send);
  }

  // The same for one frame, with the scene in an arena.
  Rendered render(const v1::RenderRequest& settings, const SharedOptions& shared);

 private:
  template <typename Request>
  void setViewAndLane(Request& request, const SharedOptions& shared) const {
    request.mutable_view()->MergeFrom(view_);
    if constexpr (!std::is_same_v<Request, v1::PickRequest>) request.set_lane(shared.lane);
  }

  template <typename Request, typename Send>
  auto sendNamingFile(Request request, const SharedOptions& shared, Send send) const {
    const std::unique_ptr<Client> client = shared.connect();
    try {
      auto answer = std::invoke(send, *client, std::move(request));
      printWarnings(path_.string(), provenanceOf(answer));
      return answer;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::BadInput && error.code() != ErrorCode::OverLimit) throw;
      throw error.within(path_.string());
    }
  }

  static const v1::Provenance& provenanceOf(const Rendered& rendered) { return rendered.reply.provenance(); }
  static const v1::Provenance& provenanceOf(const v1::BenchReply& reply) { return reply.provenance(); }
  static const v1::Provenance& provenanceOf(const v1::PickReply& /*reply*/) {
    return v1::Provenance::default_instance();
  }

  std::filesystem::path path_;
  v1::View view_;
  ImportFlags importFlags_;
  std::optional<Owned<v1::Scene>> rendered_;  // kept, because freeing it piece by piece takes time
};

}  // namespace karat::cli
