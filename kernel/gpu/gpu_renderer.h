// DrawList -> submissions that each fit the device -> Frame.
#pragma once

#include "kernel/gpu/device.h"

namespace karat {

std::unique_ptr<Renderer> makeGpuRenderer(std::shared_ptr<Device> device, const GpuOptions& options);

}  // namespace karat
