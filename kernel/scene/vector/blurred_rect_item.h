// BlurredRect -> its bounding box, filled with a paint that knows the blurred shape.
#pragma once

#include "kernel/scene/vector/vector_job.h"

namespace karat {

void lowerItem(const v1::BlurredRect& item, const VectorJob& job);

}  // namespace karat
