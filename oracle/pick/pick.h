// Which layer, item and instance is on top at a pixel.
#pragma once

#include "karat/v1/service.pb.h"
#include "kernel/base/cancellation.h"

namespace karat {

class SceneAssets;

inline constexpr int kMostPickedPixels = 1 << 20;

// Every instance counts as opaque, and the one that then fills most of the pixel wins. Clips, masks and depth
// hide as they do in the picture. Halos, shadows and other light are looked through.
v1::PickReply pick(const v1::PickRequest& request, SceneAssets& assets,
                   const Cancellation& cancellation = {});

}  // namespace karat
