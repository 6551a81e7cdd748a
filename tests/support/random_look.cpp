#include "tests/support/random_look.h"

namespace karat::test {
namespace {

class LookDice : Dice {
 public:
  explicit LookDice(uint64_t seed) : Dice(seed * 31 + 7) {}

  v1::View roll(v1::Scene& scene) {
    scene.set_hdr(!oneIn(3));
    scene.set_supersample(pick({0, 1, 1, 1, 2, 2, 4, 8}));
    for (v1::Layer& layer : *scene.mutable_layers()) {
      if (scene.hdr()) brighten(*layer.mutable_items());
    }
    for (uint32_t left = pick({0, 1, 2, 3, 7}); left > 0; --left) rollStep(*scene.add_post());
    if (oneIn(4)) scene.add_post()->mutable_dither()->set_seed(word());

    v1::View view;
    view.set_format(pick({v1::RGBA8, v1::RGBA16, v1::RGBA16F}));
    view.set_time(between(0, 1));
    // Software Vulkan pays for every sample.
    if (scene.supersample() > 2) view.set_scale(1.7 / scene.supersample());
    return view;
  }

 private:
  void brighten(google::protobuf::RepeatedPtrField<v1::Item>& items) {
    for (v1::Item& item : items) {
      if (oneIn(2)) item.set_intensity(oneIn(10) ? pick({0.0, 1e-7, 9.0}) : between(0, 5));
      if (item.has_group()) brighten(*item.mutable_group()->mutable_items());
    }
  }

  double sigma() { return between(0, pick({0.5, 3.0, 20.0, 100.0})); }

  void rollStep(v1::PostStep& step) {
    const uint32_t kind = below(9);
    for (uint32_t left = kind == 0 ? 1 + below(2) : 0; left > 0; --left)
      step.mutable_blur()->add_sigma(sigma());
    if (kind == 1 || kind == 2) {
      v1::PostStep::Bloom& bloom = *step.mutable_bloom();
      if (oneIn(2)) bloom.set_threshold(pick({0.0, between(0, 2)}));
      if (oneIn(2)) bloom.set_knee(pick({0.0, between(0, 1)}));
      if (oneIn(2)) bloom.set_strength(between(0, 3));
      if (!oneIn(4)) bloom.set_radius(pick({1.0, 8.0}) * sigma());
    }
    if (kind == 3) step.set_exposure(between(-4, 4));
    if (kind == 4 || kind == 5) step.set_tone_map(static_cast<v1::PostStep::ToneMap>(below(4)));
    if (kind == 6) {
      step.mutable_vignette()->set_amount(between(0, 1));
      step.mutable_vignette()->set_start(pick({0.0, between(0, 1)}));
    }
    if (kind == 7) {
      step.mutable_sharpen()->set_amount(between(0, 4));
      step.mutable_sharpen()->set_sigma(sigma());
    }
    if (kind == 8) {
      step.mutable_grain()->set_amount(between(0, 0.3));
      step.mutable_grain()->set_seed(word());
      step.mutable_grain()->set_animated(oneIn(2));
    }
  }
};

}  // namespace

v1::View giveRandomLook(v1::Scene& scene, uint64_t seed) { return LookDice(seed).roll(scene); }

}  // namespace karat::test
