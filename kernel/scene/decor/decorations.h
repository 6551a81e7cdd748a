// The items that expand into plain ones. Each checks all its fields whatever the time and the effects policy.
#pragma once

#include "kernel/scene/expansion.h"

namespace karat {

// nodes.cpp
void expand(const v1::Nodes& nodes, Expansion& out);
void expand(const v1::Halo& halo, Expansion& out);
void expand(const v1::ContactShadow& shadow, Expansion& out);

// graph.cpp
void expand(const v1::Graph& graph, Expansion& out);

// traffic.cpp
void expand(const v1::MarchingDashes& dashes, Expansion& out);
void expand(const v1::Flow& flow, Expansion& out);

// neon.cpp. A glow stroke expands only if it has a flow, or effects are off.
void expand(const v1::GlowStroke& stroke, bool inSpace, Expansion& out);
void expand(const v1::GlowRect& rect, Expansion& out);
void expand(const v1::GlowText& text, Expansion& out);
void expand(const v1::Shimmer& shimmer, Expansion& out);

// flourishes.cpp
void expand(const v1::Shockwave& wave, Expansion& out);
void expand(const v1::Reveal& reveal, Expansion& out);
void expand(const v1::Burst& burst, Expansion& out);

void expand(const v1::IceDrips& drips, Expansion& out);
void expand(const v1::Raven& raven, Expansion& out);

}  // namespace karat
