// Which kinds of item have depth.
#pragma once

#include <algorithm>

#include "karat/v1/scene.pb.h"

namespace karat {

inline bool isSolid(const v1::Item& item) { return item.has_mesh() || item.has_prisms(); }

// These are laid out on a grid of pixels, so they are drawn first and then laid on the ground.
inline bool isAlwaysAPicture(const v1::Item& item) {
  return item.has_cells() || item.has_particles() || item.has_textures();
}

// How many numbers a plain item's points have.
inline int dimensionsOf(const v1::Item& item) {
  return item.has_points3d() || item.has_lines3d() || item.has_glow_stroke3d() || isSolid(item) ? 3 : 2;
}

// Whether it, or anything that it holds or expands into, leaves the ground.
inline bool holdsDepth(const v1::Item& item, bool countingLabels) {
  if (item.has_group()) {
    const auto holds = [&](const v1::Item& inner) { return holdsDepth(inner, countingLabels); };
    return std::ranges::any_of(item.group().items(), holds) ||
           std::ranges::any_of(item.group().mask().items(), holds);
  }
  return dimensionsOf(item) == 3 || (countingLabels && item.has_labels()) || item.nodes().has_points3d() ||
         item.graph().nodes().has_points3d() || !item.halo().centers3d().empty() ||
         !item.contact_shadow().centers3d().empty() || !item.marching_dashes().points3d().empty() ||
         !item.flow().points3d().empty() || !item.raven().points3d().empty();
}

}  // namespace karat
