// Paint -> Brush. A brush whose alpha is 0 draws nothing, so its geometry can be skipped.
#pragma once

#include <memory>

#include "kernel/scene/vector/vector_job.h"

namespace karat {

// Errors start with a field of the Paint.
Brush brushFor(const v1::Paint& paint, const VectorJob& job);

// For straight RGBA8 pixels, each one unit of the image's space. With SMOOTH sampling it minifies as needed.
Brush imageBrush(const std::shared_ptr<const Frame>& image, const Affine& canvasFromImage,
                 v1::ImagePaint::Sampling sampling, v1::Paint::Extend extend, double opacity,
                 const VectorJob& job);

}  // namespace karat
