// The client's side of RenderBatch: sends requests, and puts chunked pictures together again.
#pragma once

#include "clients/client/connection.h"

namespace karat {

// One frame. The stream serves here too, because rows that arrive in chunks are copied while they are in
// cache.
Rendered renderRemotely(Connection& connection, v1::RenderRequest request);

void renderBatchRemotely(Connection& connection, const FrameBatch& batch);

}  // namespace karat
