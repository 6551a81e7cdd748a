// One RenderFrames call: has a few runs of frames drawn ahead of the client, and writes them in order.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include "server/engine/engine.h"

namespace karat {

using RawWriteReactor = grpc::ServerWriteReactor<grpc::ByteBuffer>;

// Empties `request`. The reactor deletes itself when the call is over.
RawWriteReactor* startFramesStream(grpc::CallbackServerContext& call, grpc::ByteBuffer& request,
                                   Engine& engine);

}  // namespace karat
