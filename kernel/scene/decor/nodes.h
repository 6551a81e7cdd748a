// The markers of a Nodes, checked, for what is drawn around and between them.
#pragma once

#include "kernel/scene/decor/spots.h"
#include "kernel/scene/expansion.h"

namespace karat {

struct Markers {
  Spots centres;
  Column<double> radius;
  std::vector<uint32_t> inks;  // one for all, or one for each

  uint32_t ink(size_t i) const { return inks[inks.size() > 1 ? i : 0]; }
};

// Errors start with a field of the Nodes.
Markers readMarkers(const v1::Nodes& nodes, const Palette& palette);

// Adds their shadows, their halos and then the markers themselves, which are borrowed.
void addNodes(const v1::Nodes& nodes, const Markers& markers, bool inGraph, Expansion& out);

}  // namespace karat
