// One RenderFrames call.
#pragma once

#include "clients/client/connection.h"

namespace karat {

// Assets go as bytes, because a server might drop one that it was sent as a hash half way through.
void renderFramesRemotely(Connection& connection, const v1::FramesRequest& request,
                          const FrameHandler& handle);

}  // namespace karat
