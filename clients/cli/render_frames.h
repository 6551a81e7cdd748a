// `karat render --frames`: a range as numbered files, or as one animated file.
#pragma once

#include "clients/cli/frame_range.h"
#include "clients/cli/picture_file.h"
#include "clients/cli/scene_arguments.h"

namespace karat::cli {

void renderFrames(const SceneArguments& scene, const FrameRange& range, const PictureFile& file,
                  const SharedOptions& shared);

}  // namespace karat::cli
