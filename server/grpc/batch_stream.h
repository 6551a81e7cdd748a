// One RenderBatch call: reads requests, has them drawn side by side, and writes replies as they finish.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include "server/engine/engine.h"

namespace karat {

using RawStreamReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// The reactor deletes itself when the call is over.
RawStreamReactor* startBatchStream(grpc::CallbackServerContext& call, Engine& engine);

}  // namespace karat
