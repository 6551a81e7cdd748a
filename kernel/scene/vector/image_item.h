// Image -> a rectangle filled with the image's brush.
#pragma once

#include "kernel/scene/vector/vector_job.h"

namespace karat {

void lowerItem(const v1::Image& image, const VectorJob& job);

}  // namespace karat
