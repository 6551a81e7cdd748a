// What walks a scene's tree and builds its Plan. Only the files that define its methods include this.
#pragma once

#include <functional>

#include "kernel/scene/offscreen.h"
#include "kernel/scene/plain_items.h"
#include "kernel/scene/plan.h"

namespace karat {

inline bool isolates(const v1::Group& group) {
  return group.isolate() || (group.has_opacity() && group.opacity() < 1) ||
         group.blend() != v1::Group::NORMAL || group.has_clip_path() || group.has_mask();
}

struct MaskStyle {
  uint mode = 0;
  double gain = 1;
};

class Planner {
 public:
  Planner(const Palette& palette, std::unique_ptr<Expander> expander) : palette_(palette) {
    plan_.expander = std::move(expander);
  }

  Plan run(const v1::Scene& scene, const v1::View& view, PlanOptions options) &&;

 private:
  using Items = google::protobuf::RepeatedPtrField<v1::Item>;
  using DrawAt = std::function<void(const Place&)>;
  // Turned clips that are still to be applied. A layer for one would hide the backdrop from blend modes, so
  // it is handed down to each item instead. Its edge is hard, so that comes to the same.
  using TurnedClips = std::vector<Step>;

  // Runs checks of the fields of the message at `path`.
  template <typename Read>
  static auto at(const PathLink& path, Read read) {
    return under([&] { return path.text(); }, read);
  }

  const Place& keep(const Place& place) { return plan_.places.emplace_back(place); }
  const PathLink& keep(const PathLink& link) { return plan_.links.emplace_back(link); }
  void add(const Step& step) {
    plan_.canvases[step.place->canvas].steps.emplace_back(step).intensity = intensity();
  }
  std::optional<float> intensity() const {
    return linear_ ? std::optional(paintValue(intensity_)) : std::nullopt;
  }
  double intensityWithin(const v1::Item& item) const;
  void addMarker(const Place& place, uint style, double alpha = 1);
  const Place& clipped(const Place& outer, const v1::Rect& clip, const PathLink& path);

  // Runs `draw` on a layer of its own, if `isolated`.
  template <typename Draw>
  void onLayer(bool isolated, const Place& place, uint mode, double opacity, Draw draw) {
    if (isolated) addMarker(place, kPushLayer);
    draw();
    if (isolated) addMarker(place, kBlendLayer | (mode | (linear_ ? kBlendsAboveWhite : 0)) << 8, opacity);
  }

  // Masks the current layer by what `draw` draws.
  template <typename Draw>
  void maskBy(const Place& place, Draw draw, MaskStyle style = {}) {
    addMarker(place, kPushLayer);
    // A mask is not light, and is the same in an HDR scene as in any other.
    const bool wasLinear = std::exchange(linear_, false);
    draw();
    linear_ = wasLinear;
    addMarker(place, kMaskLayer | style.mode << 8, style.gain);
  }

  void addItems(const Items& items, const Place& place, const PathLink& holder,
                const TurnedClips& clips = {});
  // Adds each in turn, and then calls added(its index).
  template <typename Added>
  void addEach(const Items& items, const Place& place, const PathLink& holder, const TurnedClips& clips,
               Added added);
  void addPlainItem(const v1::Item& item, PlainItem plain, const Place& place, const PathLink& holder,
                    int index);
  void addItem(const v1::Item& item, const Place& outer, const PathLink& given, TurnedClips clips = {});
  void addPart(const Part& part, const Place& place, const PathLink& whole, TurnedClips clips = {});
  void maskByClips(const TurnedClips& clips, const Place& place);
  void addKind(const v1::Item& item, const Place& place, const PathLink& path);
  template <typename Batch>
  void addBatch(const Batch& batch, const char* column, Step step);
  template <typename Kind>
  void addCounted(const Kind& kind, const char* column, Step step, bool suitsBatch);
  void addGroup(const v1::Item& item, const Place& outer, const PathLink& path, const TurnedClips& clips);
  // Runs `draw` offscreen if there is a blur or a shadow, and composites what it drew.
  void withEffects(const Place& outer, const PathLink& path, const v1::Blur* blur, const v1::Shadow* shadow,
                   const char* shadowField, const DrawAt& draw);
  // Adds a step that has paints, after the tiles of those that are patterns.
  void addPainted(Step step, const v1::Paint& fill, const v1::Paint& stroke, const v1::Paint& halo);
  void addPattern(const v1::Paint& paint, const Place& outer, const PathLink& paintPath,
                  PatternTargets& targets);
  const Place& openCanvas(const Offscreen& offscreen, TargetFormat format, const PathLink& path);
  void addComposite(const Place& place, const Composite& composite, const PathLink& path);
  void countInstances(uint32_t count, const PathLink& path, const char* column);
  uint32_t nextLadder(const PathLink& path);
  // Whether an item's clip is not a rectangle of pixels there.
  static bool turnsClips(const Place& place);

  // Under cameras: see camera/planning.cpp.
  const Place& withStance(Place place, const Stance& stance);
  const Place& enterLayer(const v1::Layer& layer, const Place& onScreen, const PathLink& path);
  void openDepthRun(const Place& place);
  void closeDepthRun();
  // Runs `draw` in the place's run, or in one of its own.
  void inDepthRun(const Place& place, const DrawAt& draw);
  void beginStretch(std::optional<float> drop);
  // In a run, `draw` gets a layer outside it, which is then tested against depth as a whole.
  void onLayerInDepth(const Place& place, const DrawAt& draw);
  // False, with nothing done, if the item can be added as it stands.
  bool addWithNewStance(const v1::Item& item, const Place& outer, const PathLink& path,
                        const TurnedClips& clips);
  const Stance& stanceOfGroup(const v1::Group& group, const Place& outer, double opacity);
  void addGroupItems(const v1::Item& item, const Place& place, const DrawAt& draw);
  void addProjected(const v1::Item& item, const Place& place, const PathLink& path);
  void addBillboards(const v1::Item& item, const Place& place, const PathLink& path);
  void addSolid(const v1::Item& item, const Place& place, const PathLink& path);
  void addLabels(const v1::Item& item, const Place& place, const PathLink& path);
  // For any flat item, which is drawn as if there were no camera, and laid on the ground.
  void addPicture(const v1::Item& given, const Place& place, const PathLink& path);
  // Runs `draw` facing the eye, with its origin at a point of two or three numbers, and a size as its unit.
  void pinnedAt(std::span<const double> pin, const Place& place, const PathLink& path, const DrawAt& draw);

  // Render textures: see textures/planning.cpp.
  struct TextureSet;
  void addTextures(const v1::Textures& textures, const Place& place, const PathLink& path);
  uint32_t addTexture(const v1::Textures::Texture& texture, const TextureSet& set, const PathLink& path);
  uint32_t addMixture(Mixture mixture, const PathLink& path);
  void showTexture(const v1::Textures::Composite& composite, uint32_t canvas, const TextureSet& set,
                   const PathLink& path);

  const Palette& palette_;
  Plan plan_;
  bool picking_ = false;
  bool hdr_ = false;
  bool linear_ = false;   // whether the current item is drawn in linear light
  double intensity_ = 1;  // its own, times that of all around it
  uint32_t depth_ = 0;
  size_t repeats_ = 1;  // how many times the patterns around it draw the current item
  double viewScale_ = 1;
  const Place* openRun_ = nullptr;
  std::optional<Stance> overlayAnchors_;  // in an overlay, of its labels
};

}  // namespace karat
