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
  v1::View view;  // the case's, with its format
  std::optional<uint32_t> sceneBackground;
  FrameGeometry geometry;
  std::string_view goldenExtension = kPngGolden;
  Golden golden;
  GoldenContent goldenContent;
  // A picture's file, as it was read once.
  std::string file;
  Frame frame;  // as it was rendered
  Frame shown;  // as RGBA8, once something has needed that of a picture or a deep frame

  const v1::Case& rules() const { return *planned.source->rules; }
  bool hasGolden() const { return planned.source->hasGolden(); }
  Expectations expectations() const { return {rules(), geometry, !hasGolden()}; }

  ImageSource expected() const { return ImageSource::bytes(golden.bytes, golden.file); }
  ImageSource actual() const {
    return scene ? ImageSource::frame(frame.view()) : ImageSource::bytes(file, planned.source->path.string());
  }
  FrameView pixels() {
    if (scene && frame.format == PixelFormat::Rgba8) return frame.view();
    if (shown.pixels.empty()) shown = decodeRgba8(actual());
    return shown.view();
  }
};

}  // namespace karat
