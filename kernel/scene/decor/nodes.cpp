// Halos and contact shadows are a few soft markers for each node, so they stay on the path of plain batches.
#include "kernel/scene/decor/nodes.h"

#include "kernel/scene/decor/batch_writers.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/ramp.h"
#include "kernel/scene/decor/style.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

struct HaloRung {
  double reach;  // as a share of the way from the marker's edge to the halo's
  double alpha;
};

// Their sum falls steeply and then trails off, as light does.
constexpr std::array<HaloRung, 3> kHaloRungs{{{1, 0.17}, {0.55, 0.32}, {0.24, 0.8}}};

const v1::Quads& quadsOf(const v1::Nodes& nodes) {
  return nodes.has_points3d() ? nodes.points3d() : nodes.quads();
}

Markers markersAt(const Spots& centres, const Numbers& radii) {
  const Column<double> radius = sizeColumn("radius", radii, centres.size(), nullptr);
  checkSizes("radius", radius, {0, centres.size()});
  return {centres, radius};
}

template <typename Decoration>
Markers ownMarkers(const Decoration& decoration) {
  return markersAt(Spots::either("centers", decoration.centers(), decoration.centers3d()),
                   decoration.radius());
}

template <typename Decoration>
void refuseOwnMarkers(const Decoration& decoration) {
  if (!decoration.centers().empty() || !decoration.centers3d().empty() || !decoration.radius().empty())
    fail(ErrorCode::BadInput, ": follows the nodes, so it takes no centers or radius");
}

void addHalos(const v1::Halo& halo, Markers markers, Expansion& out) {
  const uint32_t count = markers.centres.size();
  if (!halo.color().empty() || markers.inks.empty()) {
    checkColumnLength("color", halo.color_size(), count);
    markers.inks = namedInks(halo.color(), out.palette);
  }
  const double reach = sizeOr("reach", halo.has_reach(), halo.reach(), 4);
  if (reach < 1) fail(ErrorCode::BadInput, "reach: {} is less than 1, the marker's own edge", reach);
  const double strength = halo.has_strength() ? checkedShare("strength", halo.strength()) : 0.8;
  const Swing swing(halo.envelope(), out.time, count);
  const Glare glare(halo.ground(), out);
  if (!out.effects || !out.afford(kHaloRungs.size() * count)) return;

  const Gauge gauge(out, markers.centres.inSpace());
  MarkerWriter glows(out.addUnpickable(), gauge.inSpace());
  for (uint32_t i = 0; i < count; ++i) {
    const double level = strength * (halo.has_envelope() ? swing.level(i) : 1);
    for (const HaloRung& rung : kHaloRungs) {
      glows.addGlow(markers.centres[i], markers.radius[i] * (1 + (reach - 1) * rung.reach),
                    glare.halo(markers.ink(i), level * rung.alpha), gauge);
    }
  }
}

// A wide, faint shadow from the sky, and a tight one where the marker all but touches the ground.
void addShadows(const v1::ContactShadow& shadow, const Markers& markers, v1::Quads::Shape shape,
                const Column<double>& inner, Expansion& out) {
  const uint32_t rgba = inkOr(shadow.color(), 0x00000073, out.palette);
  const double height = sizeOr("height", shadow.has_height(), shadow.height(), 0.35);
  if (!out.effects || !out.afford(uint64_t{2} * markers.centres.size())) return;

  const Gauge gauge(out, markers.centres.inSpace());
  MarkerWriter shadows(out.addUnpickable(), gauge.inSpace(), shape);
  for (uint32_t i = 0; i < markers.centres.size(); ++i) {
    const double radius = markers.radius[i];
    const Spot fall = gauge.down(markers.centres[i]) * (height * gauge.unitsPerSize(markers.centres[i]));
    const auto cast = [&](double drop, double blur, double alpha) {
      const Spot centre = markers.centres[i] + fall * (radius * drop);
      // A square's corners are rounded off by a blur, which a wide band alone would not do.
      const double corner = shape == v1::Quads::SQUARE ? std::max(inner[i], radius * blur) : inner[i];
      shadows.add(centre, radius, faded(rgba, alpha), gauge.softness(radius * std::min(blur, 1.0), centre),
                  std::min(corner, radius));
    };
    cast(1, 0.3 + 1.2 * height, 0.75);
    cast(0.35, 0.12 + 0.3 * height, 0.6 / (1 + height));
  }
}

constexpr double kNoInner = 0;

}  // namespace

Markers readMarkers(const v1::Nodes& nodes, const Palette& palette) {
  if (nodes.has_quads() == nodes.has_points3d()) fail(ErrorCode::BadInput, ": give either quads or points3d");
  const v1::Quads& quads = quadsOf(nodes);
  return under(
      [&] { return nodes.has_quads() ? "quads" : "points3d"; },
      [&] {
        Markers markers = markersAt({"centers", quads.centers(), nodes.has_points3d()}, quads.radius());
        const uint32_t count = markers.centres.size();
        checkSizes("inner", sizeColumn("inner", quads.inner(), count, &kNoInner), {0, count});
        markers.inks = inksOf(quads, count, palette);
        return markers;
      });
}

void addNodes(const v1::Nodes& nodes, const Markers& markers, bool inGraph, Expansion& out) {
  const v1::Quads& quads = quadsOf(nodes);
  if (nodes.has_shadow()) {
    under([] { return "shadow"; },
          [&] {
            refuseOwnMarkers(nodes.shadow());
            addShadows(nodes.shadow(), markers, quads.shape(),
                       sizeColumn("inner", quads.inner(), markers.centres.size(), &kNoInner), out);
          });
  }
  if (nodes.has_halo()) {
    under([] { return "halo"; },
          [&] {
            refuseOwnMarkers(nodes.halo());
            addHalos(nodes.halo(), markers, out);
          });
  }
  auto* borrowed = const_cast<v1::Quads*>(&quads);
  if (nodes.has_quads()) {
    out.add(inGraph ? "nodes.quads" : "quads").unsafe_arena_set_allocated_quads(borrowed);
  } else {
    out.add(inGraph ? "nodes.points3d" : "points3d").unsafe_arena_set_allocated_points3d(borrowed);
  }
}

void expand(const v1::Nodes& nodes, Expansion& out) {
  addNodes(nodes, readMarkers(nodes, out.palette), false, out);
}

void expand(const v1::Halo& halo, Expansion& out) { addHalos(halo, ownMarkers(halo), out); }

void expand(const v1::ContactShadow& shadow, Expansion& out) {
  addShadows(shadow, ownMarkers(shadow), v1::Quads::CIRCLE, {&kNoInner, 1}, out);
}

}  // namespace karat
