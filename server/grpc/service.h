// The karat.v1.Karat service on gRPC's callback API. Each call is handed to Admission and the Engine.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "server/engine/engine.h"

namespace karat {

std::unique_ptr<grpc::Service> makeService(Engine& engine);

}  // namespace karat
