// Estimates by which Admission sorts requests. They only need to be of the right order: what a request really
// allocates is charged as it goes.
#pragma once

#include "karat/v1/service.pb.h"
#include "kernel/draw/draw_list.h"
#include "kernel/image/image.h"
#include "server/engine/lane_choice.h"
#include "server/engine/ticket.h"

namespace karat {

FrameWork workOf(const DrawList& list);

// From the size of the frame alone, before any item is read.
Demand demandOfLowering(const v1::Scene& scene, const v1::View& view);
// With the scan and the encoding that follow.
Demand demandOfDrawing(const DrawList& list);
Demand demandOfScanning(const ImageInfo& image);
Demand demandOfComparing(const ImageInfo& image, const v1::CompareOptions& options);

}  // namespace karat
