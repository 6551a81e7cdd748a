// What a POST /render asks for, and the response that fills it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "kernel/net/http_server.h"
#include "server/engine/engine.h"

namespace karat {

class RenderOrder {
 public:
  // From the query and the headers. An unknown or malformed parameter is a BadInput error that names it.
  explicit RenderOrder(const HttpRequest& request);

  // Once. `body` is anything that importScene reads.
  HttpResponse fill(Engine& engine, std::string body, const Cancellation& cancellation);

 private:
  enum class Format { Png, Jpeg, Webp, Json };

  void setParameter(const std::string& name, const std::string& text);
  Owned<v1::Scene> sceneOf(std::string body) const;
  HttpResponse responseWith(Rendered rendered) const;

  v1::RenderRequest request_;  // without its scene
  std::filesystem::path name_ = "body";
  v1::ImportOptions importOptions_;
  Format format_ = Format::Png;
  std::optional<int> quality_;
  bool scanHeader_ = false;
  std::string knownTags_;  // If-None-Match
};

}  // namespace karat
