// `render -o OUT.ans` and `-o -`: a scene of cells as its own text, and any other as a picture in
// half-blocks.
#pragma once

#include "clients/cli/frame_range.h"
#include "clients/cli/picture_file.h"
#include "clients/cli/scene_arguments.h"

namespace karat::cli {

void renderAnsi(const SceneArguments& scene, const FrameRange& range, const PictureFile& file,
                const SharedOptions& shared);

}  // namespace karat::cli
