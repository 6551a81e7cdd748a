// One case's picture, with all that is needed to judge it.
#pragma once

#include <optional>

#include "kernel/draw/frame.h"
#include "kernel/image/image.h"
#include "oracle/golden/golden_folder.h"
#include "oracle/matrix/expectations.h"
#include "oracle/matrix/plan.h"

namespace karat {

struct Subject {
  const PlannedCase& planned;
  // Null for a picture from elsewhere. The theme is applied.
  std::shared_ptr<const v1::Scene> scene;
  std::optional<uint32_t> sceneBackground;
  FrameGeometry geometry;
  Golden golden;
  GoldenContent goldenContent;
  // A picture's file, as it was read once.
  std::string file;
  // The rendered frame. A picture is decoded into it only when something needs a scan.
  Frame frame;

  const v1::Case& rules() const { return *planned.source->rules; }
  bool hasGolden() const { return planned.source->hasGolden(); }
  Expectations expectations() const { return {rules(), geometry, !hasGolden()}; }

  ImageSource expected() const { return ImageSource::bytes(golden.bytes, golden.file); }
  ImageSource actual() const {
    return scene ? ImageSource::frame(frame.view()) : ImageSource::bytes(file, planned.source->path.string());
  }
  FrameView pixels() {
    if (frame.pixels.empty()) frame = decodeRgba8(actual());
    return frame.view();
  }
};

}  // namespace karat
