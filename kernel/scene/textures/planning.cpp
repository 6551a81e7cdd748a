// The Planner's part for render textures. Each is a whole canvas, which holds a group or a mixture of earlier
// ones, and each composite draws one of them.
#include <map>

#include "kernel/base/printable.h"
#include "kernel/scene/cells/styles.h"
#include "kernel/scene/lower.h"
#include "kernel/scene/planner.h"
#include "kernel/scene/textures/steps.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

constexpr int kMostTextures = 64;
constexpr int kMostComposites = 4096;
constexpr double kLongestTextureSide = 32'767;

// Pixels a unit: as many as on the canvas, unless the item is so enlarged that most of them could not show.
Point textureScale(const Place& place, Point size, const PixelRect& canvas, uint32_t samples) {
  const Point drawn{lengthOf(place.canvasFromItem.xAxis), lengthOf(place.canvasFromItem.yAxis)};
  const double mostPixels = std::max(
      {4.0 * canvas.width() * canvas.height(), size.x * size.y * samples * samples, 1.0 * (1 << 22)});
  const double excess = std::max(std::sqrt(size.x * drawn.x) * std::sqrt(size.y * drawn.y / mostPixels), 1.0);
  return {std::clamp(drawn.x / excess, 1e-9 / size.x, kLongestTextureSide / size.x),
          std::clamp(drawn.y / excess, 1e-9 / size.y, kLongestTextureSide / size.y)};
}

}  // namespace

struct Planner::TextureSet {
  const Place& place;
  Point size;   // in the item's units
  Point scale;  // pixels a unit
  PixelRect bounds;
  std::map<std::string_view, uint32_t> canvases;

  uint32_t named(const char* field, const std::string& name) const {
    const auto found = canvases.find(name);
    if (found == canvases.end())
      fail(ErrorCode::BadInput, R"({}: no earlier texture is named "{}")", field,
           printable(name.substr(0, 64)));
    return found->second;
  }
};

void Planner::addTextures(const v1::Textures& textures, const Place& place, const PathLink& path) {
  const Point size = at(path, [&] {
    if (textures.textures().empty()) fail(ErrorCode::BadInput, "textures: needs at least one");
    if (textures.textures_size() > kMostTextures || textures.composites_size() > kMostComposites) {
      fail(ErrorCode::OverLimit, ": is over the limit of {} textures or {} composites", kMostTextures,
           kMostComposites);
    }
    return sizeOfTextures(textures, Expansion(*plan_.expander, place).scene);
  });
  const Point scale = textureScale(place, size, plan_.canvases[place.canvas].bounds, plan_.finish.samples);
  const auto pixels = [](double length) {
    return std::max(static_cast<int32_t>(std::ceil(length - 1e-6)), 1);
  };
  TextureSet set{place, size, scale, {0, 0, pixels(size.x * scale.x), pixels(size.y * scale.y)}};

  const PathLink& whole = keep(path);
  const auto entry = [&](const char* field, int index) -> const PathLink& {
    return keep({&whole, -1, plan_.fields.emplace_back(fmt::format("{}[{}]", field, index)).c_str()});
  };
  uint32_t latest = 0;
  for (int i = 0; i < textures.textures_size(); ++i) {
    const std::string& name = textures.textures(i).name();
    const PathLink& link = entry("textures", i);
    latest = addTexture(textures.textures(i), set, link);
    if (!name.empty() && !set.canvases.emplace(name, latest).second)
      fail(ErrorCode::BadInput, R"({}.name: "{}" is taken)", link.text(), printable(name.substr(0, 64)));
  }
  if (textures.composites().empty())
    showTexture(v1::Textures::Composite::default_instance(), latest, set, whole);
  for (int i = 0; i < textures.composites_size(); ++i) {
    const v1::Textures::Composite& composite = textures.composites(i);
    const PathLink& link = entry("composites", i);
    showTexture(composite, at(link, [&] { return set.named("texture", composite.texture()); }), set, link);
  }
}

uint32_t Planner::addTexture(const v1::Textures::Texture& texture, const TextureSet& set,
                             const PathLink& path) {
  if (texture.has_transition()) {
    if (!texture.background().empty())
      fail(ErrorCode::BadInput, "{}.background: is only for a group", path.text());
    const v1::Textures::Transition& transition = texture.transition();
    double progress = 0;
    Mixture mixture = at({&path, -1, "transition"}, [&] {
      progress = progressAt(Expansion(*plan_.expander, set.place).time, transition.progress(),
                            transition.start(), transition.duration());
      return Mixture{{set.named("from", transition.from()), set.named("to", transition.to())},
                     transitionStep(transition.kind(), progress, set.bounds)};
    });
    if (progress == 0) return mixture.canvases.front();
    return progress == 1 ? mixture.canvases.back() : addMixture(std::move(mixture), path);
  }

  const auto canvas = static_cast<uint32_t>(plan_.canvases.size());
  const uint32_t background = at(path, [&] {
    return texture.background().empty() ? 0 : palette_.colour("background", texture.background());
  });
  plan_.canvases.push_back({.bounds = set.bounds,
                            .format = TargetFormat::Float,
                            .path = path,
                            .whole = true,
                            .background = background,
                            .linear = linear_});
  const Place& inner = keep(
      {Affine::scaling(set.scale.x, set.scale.y), isVisible(set.place) ? set.bounds : PixelRect{}, canvas});
  v1::Item& holder = Expansion(*plan_.expander, inner).add();
  holder.unsafe_arena_set_allocated_group(const_cast<v1::Group*>(&texture.group()));
  addGroup(holder, inner, {&path, -1, "group"}, {});
  return canvas;
}

uint32_t Planner::addMixture(Mixture mixture, const PathLink& path) {
  const PixelRect bounds = plan_.canvases[mixture.canvases[0]].bounds;
  plan_.canvases.push_back({.bounds = bounds,
                            .format = TargetFormat::Float,
                            .path = path,
                            .whole = true,
                            .mixture = std::move(mixture)});
  return static_cast<uint32_t>(plan_.canvases.size() - 1);
}

void Planner::showTexture(const v1::Textures::Composite& composite, uint32_t canvas, const TextureSet& set,
                          const PathLink& path) {
  Point content;
  const Affine canvasFromContent = at(path, [&] {
    if (composite.alpha() > 255) fail(ErrorCode::BadInput, "alpha: {} is more than 255", composite.alpha());
    if (!v1::Group::Blend_IsValid(composite.blend())) fail(ErrorCode::BadInput, "blend: is not a blend mode");
    checkedShare("sharpness", composite.sharpness());
    const Box viewport =
        composite.has_viewport() ? checkedBox("viewport", composite.viewport()) : Box{{}, set.size};
    const Point half = (viewport.high - viewport.low) * 0.5;
    content = readPair("contentSize", composite.content_size(), half * 2, kLargestNumber);
    const Affine itemFromSquare{{half.x, 0}, {0, -half.y}, viewport.low + half};
    const Affine squareFromContent{
        {2 / std::max(content.x, 1e-30), 0}, {0, -2 / std::max(content.y, 1e-30)}, {-1, 1}};
    const Affine itemFromContent = transformWithin(itemFromSquare, composite.transform()) * squareFromContent;
    return set.place.canvasFromItem * itemFromContent;
  });
  const Box shown{{}, content};
  const bool upright = canvasFromContent.keepsAxes();
  const Box landing = transformedBox(canvasFromContent, shown);
  const Place& place =
      keep({canvasFromContent,
            upright ? pixelsCentredIn(landing, set.place.clip) : pixelsTouching(landing, set.place.clip),
            set.place.canvas});
  const uint32_t alpha = composite.has_alpha() ? composite.alpha() : 255;
  if (composite.hidden() || alpha == 0 || std::min(content.x, content.y) == 0 || !isVisible(place)) return;

  if (composite.sharpness() > 0) {
    canvas = addMixture(
        {{canvas},
         {.kind = kContrastStep, .reads = kReadsAnywhere, .values = {paintValue(composite.sharpness())}}},
        path);
  }
  onLayer(!upright || composite.blend() != v1::Group::NORMAL, place, composite.blend(), 1, [&] {
    addComposite(place,
                 {.canvas = canvas,
                  .outerFromCanvas = canvasFromContent * Affine::scaling(1 / set.scale.x, 1 / set.scale.y),
                  .opacity = static_cast<float>(alpha) / 255},
                 path);
    if (upright) return;
    v1::Item& edge = Expansion(*plan_.expander, place).add();
    v1::RoundedRect& rect = *edge.mutable_group()->mutable_clip_path()->mutable_rect();
    rect.set_width(content.x);
    rect.set_height(content.y);
    maskBy(place, [&] { add({.kind = Step::Kind::ClipPath, .place = &place, .item = &edge, .path = path}); });
  });
}

}  // namespace karat
