#include "kernel/scene/viewport.h"

#include "kernel/scene/fields.h"
#include "kernel/scene/lower.h"

namespace karat {

Viewport viewportOf(const v1::Scene& scene, const v1::View& view) {
  if (scene.width() == 0) fail(ErrorCode::BadInput, "width: is required, and must be at least 1");
  if (scene.height() == 0) fail(ErrorCode::BadInput, "height: is required, and must be at least 1");
  if ((view.fit_width() == 0) != (view.fit_height() == 0)) {
    fail(ErrorCode::BadInput, "view: give both fitWidth and fitHeight, or neither");
  }
  checkedCoordinate("view.time", view.time());
  double scale = view.has_scale() ? checkedSize("view.scale", view.scale()) : 1;
  if (scale == 0) fail(ErrorCode::BadInput, "view.scale: must be more than 0");
  if (view.fit_width() != 0) {
    scale *= std::min(static_cast<double>(view.fit_width()) / scene.width(),
                      static_cast<double>(view.fit_height()) / scene.height());
  }
  const auto side = [&](const char* field, uint32_t size) {
    const double pixels = std::max(std::round(size * scale), 1.0);
    if (pixels > kMostFrameSide) {
      fail(ErrorCode::OverLimit, "{}: a frame of {} px is over the limit of {} px a side", field, pixels,
           kMostFrameSide);
    }
    return static_cast<uint32_t>(pixels);
  };
  return {{side("width", scene.width()), side("height", scene.height())}, scale};
}

}  // namespace karat
