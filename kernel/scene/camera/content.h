// Where the content of some layers lies in the world, for a camera that must fit it. Content counts as it is
// at rest, and without its light and shadow, so that the view does not chase what moves.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

#include "kernel/scene/camera/lens.h"
#include "kernel/scene/expansion.h"

namespace karat {

// A point, and how far ink reaches from it.
struct Extent {
  Vec3 at;
  double radius = 0;  // in the world
  double pixels = 0;
};

class Content {
 public:
  using Visit = std::function<void(const Extent&)>;

  Content(const v1::Scene& scene, const v1::View& view, std::span<const v1::Layer* const> layers)
      : scene_(scene), view_(view), layers_(layers) {}

  // It passes over whatever is not valid, which planning then reports with its path.
  void forEach(const Visit& visit);

 private:
  void visitItem(const v1::Item& item, Stance stance, uint32_t depth, const Visit& visit);
  void visitKind(const v1::Item& item, const Stance& stance, uint32_t depth, const Visit& visit);
  const std::vector<const Part*>& partsOf(const v1::Item& item, const Stance& stance);

  const v1::Scene& scene_;
  const v1::View& view_;
  std::span<const v1::Layer* const> layers_;
  std::optional<Palette> palette_;
  std::optional<Expander> expander_;
  std::unordered_map<const v1::Item*, std::vector<const Part*>> parts_;
};

}  // namespace karat
