// Frames from a farm: spreads a batch over several streams, and carries on when servers come and go.
#pragma once

#include "clients/client/connection.h"

namespace karat {

// One frame, of whatever pixel revision. A stream serves here too, because rows that arrive in chunks are
// copied while they are in cache.
Rendered renderRemotely(Connection& connection, Owned<v1::RenderRequest> request);

void renderBatchRemotely(Connection& connection, const FrameBatch& batch);

}  // namespace karat
