// What a check needs of whatever draws its scenes: an Engine in this process, or a server.
#pragma once

#include <functional>
#include <variant>

#include "karat/v1/service.pb.h"
#include "kernel/base/error.h"
#include "kernel/draw/frame.h"

namespace karat {

struct DrawnScene {
  v1::RenderReply reply;
  Frame frame;  // empty unless the request asked for pixels, and the digest was not the known one
};

class SceneRenderer {
 public:
  using Outcome = std::variant<DrawnScene, Error>;

  virtual ~SceneRenderer() = default;

  // Whether pixels have to travel.
  virtual bool isRemote() const = 0;

  // Calls `request` and then `done` once for each index, in any order and from several threads. An Error
  // from `request` becomes the outcome. Throws if it cannot go on.
  virtual void drawAll(size_t count, const std::function<v1::RenderRequest(size_t)>& request,
                       const std::function<void(size_t, Outcome)>& done) = 0;
};

}  // namespace karat
