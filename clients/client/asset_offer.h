// Sends a scene's large assets as hashes first, and their bytes only if the server turns out to lack them.
#pragma once

#include <string>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/base/error.h"

namespace karat {

class AssetOffer {
 public:
  // Takes the bytes out of the scene, and leaves hashes there. It takes none if that would save little.
  explicit AssetOffer(v1::Scene& scene);

  struct Withheld {
    std::string name;
    std::string sha256;
    std::string bytes;
  };
  const std::vector<Withheld>& withheld() const { return withheld_; }

  // After a failure: puts bytes back into the scene, and returns whether sending it again can help. The first
  // time it is those that the server asks for, and the next all, since a small cache may never hold the rest.
  bool amend(const Error& failure, v1::Scene& scene);

 private:
  std::vector<Withheld> withheld_;
  bool amended_ = false;
};

// What send() returns. It is called up to three times, and sends the request as it then is.
template <typename Request, typename Send>
auto offeringAssets(Request& request, Send send) {
  if (!request.has_scene()) return send();
  v1::Scene& scene = *request.mutable_scene();
  AssetOffer offer(scene);
  while (true) {
    try {
      return send();
    } catch (const Error& failure) {
      if (!offer.amend(failure, scene)) throw;
    }
  }
}

}  // namespace karat
