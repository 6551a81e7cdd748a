// One POST /render on its way through Admission: its body is charged before it is read, and its work stops
// when the client goes.
#pragma once

#include "server/engine/engine.h"
#include "server/http/responses.h"

namespace karat {

HttpReaction startRenderUpload(Engine& engine, const HttpRequest& request, HttpCall call);

}  // namespace karat
