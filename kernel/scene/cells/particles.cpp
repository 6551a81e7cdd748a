#include "kernel/scene/cells/particles.h"

#include "kernel/cells/symbols.h"
#include "kernel/scene/cells/emitter.h"
#include "kernel/scene/decor/batch_writers.h"
#include "kernel/scene/decor/style.h"
#include "kernel/scene/item_writing.h"
#include "kernel/scene/plan.h"

namespace karat {
namespace {

// A particle that needs an item or a sprite of its own costs about as much as this many markers.
constexpr double kInstancesPerLoneParticle = 100;

static_assert(static_cast<int>(v1::Particles::RING) == v1::Quads::RING &&
              static_cast<int>(v1::Particles::DIAMOND) == v1::Quads::DIAMOND);

double degreesOfSpin(const Particle& particle) { return particle.spin * (180 / kPi); }

void addParticleMarker(MarkerWriter& markers, v1::Quads::Shape shape, Point at, const Particle& particle) {
  const double radius = particle.size / 2;
  markers.add({at.x, at.y}, radius, particle.rgba, kDefaultAa, shape == v1::Quads::RING ? 0.6 * radius : 0);
}

void addParticleSprites(const v1::Particles& particles, const Emitter& emitter,
                        const std::vector<Symbol>& symbols, const Graphemes& graphemes, Expansion& out) {
  v1::Cells& cells = *out.add().mutable_cells();
  cells.add_unit(1);
  *cells.mutable_atlas() = particles.atlas();
  v1::Cells::Layer& layer = *cells.add_layers();
  const double pixelsPerUnit = std::clamp(out.place.canvasFromItem.largestScale(), 1e-30, 1e30);
  emitter.forEachAlive(out.time, [&](const Particle& particle) {
    out.part().owners.push_back(static_cast<uint32_t>(particle.number));
    const Symbol symbol = symbols[static_cast<size_t>(particle.share * static_cast<double>(symbols.size()))];
    // In whole pixels, so that particles share their tiles.
    const double side = std::min(std::round(particle.size * pixelsPerUnit) / pixelsPerUnit, 1e6);
    v1::Sprite& sprite = *layer.add_sprites();
    // Either way its cells make a square.
    sprite.set_tui(symbol.wide());
    sprite.add_scale(side / symbol.columns());
    sprite.set_x(particle.at.x - side / 2);
    sprite.set_y(particle.at.y - side / 2);
    sprite.set_angle(degreesOfSpin(particle));
    sprite.mutable_buffer()->add_text(graphemes.text(symbol));
    sprite.mutable_buffer()->mutable_style()->set_fg(inkText(particle.rgba));
  });
}

}  // namespace

void expand(const v1::Particles& particles, Expansion& out) {
  const Emitter emitter(particles, out.palette);
  Graphemes graphemes;
  std::vector<Symbol> symbols;
  under([] { return "symbols"; },
        [&] { graphemes.forEach(particles.symbols(), [&](Symbol symbol) { symbols.push_back(symbol); }); });
  if (symbols.empty() && (particles.has_atlas() || !particles.symbols().empty()))
    fail(ErrorCode::BadInput, "symbols: has none that can be drawn");
  if (!symbols.empty() && particles.shape() != v1::Particles::CIRCLE)
    fail(ErrorCode::BadInput, "shape: give either this or symbols");

  const auto shape = static_cast<v1::Quads::Shape>(particles.shape());
  const bool turns =
      shape > v1::Quads::RING && std::ranges::any_of(particles.spin(), [](double spin) { return spin != 0; });
  const double alive = emitter.mostAlive(out.time);
  if (!affordAbout(out, alive * (turns || !symbols.empty() ? kInstancesPerLoneParticle : 1))) return;
  if (!symbols.empty()) return addParticleSprites(particles, emitter, symbols, graphemes, out);

  std::optional<MarkerWriter> batch;
  emitter.forEachAlive(out.time, [&](const Particle& particle) {
    if (turns) {
      v1::Group& group = *out.add().mutable_group();
      setTransform(group, Affine::translation(particle.at) * turningBy(degreesOfSpin(particle)));
      batch.emplace(*group.add_items(), false, shape);
    } else if (!batch) {
      batch.emplace(out.add(), false, shape);
    }
    addParticleMarker(*batch, shape, turns ? Point{} : particle.at, particle);
    out.part().owners.push_back(static_cast<uint32_t>(particle.number));
  });
}

Box reachOfParticles(const v1::Particles& particles, const v1::Scene& scene) {
  return Emitter(particles, Palette(scene)).reach();
}

}  // namespace karat
