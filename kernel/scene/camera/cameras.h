// A scene's cameras, checked, at the request's time, and fitted to their content.
#pragma once

#include <map>
#include <string>

#include "kernel/scene/camera/lens.h"
#include "kernel/scene/fields.h"

namespace karat {

using Lenses = std::map<std::string, Lens>;

Lenses readCameras(const v1::Scene& scene, const v1::View& view, const Palette& palette);

// How the items of a layer stand, before any group moves them.
Stance stanceOfLayer(const v1::Layer& layer, const Lens& lens);

}  // namespace karat
