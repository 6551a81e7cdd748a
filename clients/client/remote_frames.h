// A range of frames through RenderFrames, each handled once, and all of one pixel revision.
#pragma once

#include "clients/client/connection.h"

namespace karat {

// Assets go as bytes, because a server might drop one that it was sent as a hash half way through.
void renderFramesRemotely(Connection& connection, v1::FramesRequest request, const FrameHandler& handle);

}  // namespace karat
