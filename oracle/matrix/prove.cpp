#include "oracle/matrix/prove.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernel/asset/scene_assets.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/digest.h"
#include "kernel/scene/colour.h"
#include "kernel/scene/lower.h"
#include "oracle/compare/compare.h"
#include "oracle/scan/scan.h"

namespace karat {
namespace {

using Fault = v1::InjectedFault;
using Rgba = std::array<uint8_t, 4>;

constexpr size_t kMostItemsDropped = 16;
constexpr int kColourShiftLevels = 24;
constexpr uint32_t kStrayInkSide = 3;

Rgba readPixel(const FrameView& frame, uint32_t x, uint32_t y) {
  Rgba pixel;
  std::memcpy(pixel.data(), frame.row(y) + 4 * x, 4);
  return pixel[3] == 0 ? Rgba{} : pixel;
}

template <typename Paint>
Frame painted(const FrameView& like, const Paint& paint) {
  Frame frame = Frame::allocate(like.width, like.height);
  for (uint32_t y = 0; y < like.height; ++y) {
    for (uint32_t x = 0; x < like.width; ++x) std::memcpy(frame.row(y) + 4 * x, paint(x, y).data(), 4);
  }
  return frame;
}

struct ItemPlace {
  v1::Item* item;
  std::shared_ptr<const std::string> list;  // the path of the layer or group
  int index;
};

// It goes inside groups, since dropping one that holds the whole scene would only be a blank frame again.
void listItems(google::protobuf::RepeatedPtrField<v1::Item>& items, std::string path,
               std::vector<ItemPlace>& places) {
  const auto list = std::make_shared<const std::string>(std::move(path));
  for (int index = 0; index < items.size(); ++index) {
    if (items[index].has_group()) {
      listItems(*items[index].mutable_group()->mutable_items(),
                fmt::format("{}.items[{}].group", *list, index), places);
    } else {
      places.push_back({&items[index], list, index});
    }
  }
}

class Prover {
 public:
  Prover(Subject& subject, v1::CaseResult& result)
      : subject_(subject),
        result_(result),
        good_(subject.pixels()),
        goodDigest_(digest(good_)),
        report_(scan(good_, {}, subject.sceneBackground)),
        stated_(subject.rules(), subject.geometry, false),
        withBlankGuard_(subject.expectations()) {
    const uint32_t rgba = parseCssColour(report_.background()).value_or(0);
    for (int i = 0; i < 4 && (rgba & 0xff) != 0; ++i)
      background_[i] = static_cast<uint8_t>(rgba >> (24 - 8 * i));
    ink_ = background_[3] != 0 && background_[0] + background_[1] + background_[2] < 384
               ? Rgba{255, 255, 255, 255}
               : Rgba{0, 0, 0, 255};
    // Faults are 8-bit sRGB. Beside a deeper or tagged golden they would be caught for that alone.
    if (subject.hasGolden()) golden_ = decodeRgba8(subject.expected());
  }

  bool canFail() {
    inject(Fault::BLANK_FRAME, "a blank frame",
           painted(good_, [&](uint32_t, uint32_t) { return background_; }));
    if (subject_.scene) dropItems();
    inject(Fault::PIXEL_SHIFT, "a shift of 1 px", painted(good_, [&](uint32_t x, uint32_t y) {
             return x == 0 ? background_ : readPixel(good_, x - 1, y);
           }));
    inject(Fault::COLOUR_SHIFT, fmt::format("the ink's colour shifted by {} levels", kColourShiftLevels),
           withShiftedColour());
    inject(Fault::SPOKES, "twelve spokes across the frame", withSpokes());
    inject(Fault::INK_OUTSIDE, "ink outside the viewport", withStrayInk());
    return canFail_;
  }

 private:
  void inject(Fault::Kind kind, const std::string& description, const Frame& spoilt) {
    Fault& fault = *result_.add_faults();
    fault.set_kind(kind);
    fault.set_description(description);
    if (digest(spoilt.view()) == goodDigest_) return fault.set_outcome(Fault::HARMLESS);

    const auto fails = [&](const Expectations& expectations) {
      return !expectations.judge(spoilt.view(), subject_.sceneBackground).empty();
    };
    const bool caught =
        (subject_.hasGolden() && !compareImages(ImageSource::frame(golden_.view()),
                                                ImageSource::frame(spoilt.view()), subject_.rules().compare())
                                      .report.pass()) ||
        fails(stated_);
    canFail_ = canFail_ || caught;
    // The guard against a blank frame is Karat's own, and proves nothing about the case.
    fault.set_outcome(caught || (!subject_.hasGolden() && fails(withBlankGuard_)) ? Fault::CAUGHT
                                                                                  : Fault::MISSED);
  }

  // Each item in turn or, of many, an even sample.
  void dropItems() {
    v1::Scene scene = *subject_.scene;
    SceneAssets assets(scene);
    std::vector<ItemPlace> places;
    for (int layer = 0; layer < scene.layers_size(); ++layer) {
      listItems(*scene.mutable_layers(layer)->mutable_items(), fmt::format("layers[{}]", layer), places);
    }
    const size_t count = std::min(places.size(), kMostItemsDropped);
    for (size_t i = 0; i < count; ++i) {
      const auto& [item, list, index] = places[i * places.size() / count];
      // An empty group takes its place for a moment.
      v1::Item dropped;
      dropped.mutable_group();
      dropped.Swap(item);
      const Frame drawn = CpuLane().draw(lower(scene, subject_.view, assets));
      inject(Fault::DROPPED_ITEM, fmt::format("{}.items[{}] dropped", *list, index),
             decodeRgba8(ImageSource::frame(drawn.view())));
      dropped.Swap(item);
    }
  }

  Frame withShiftedColour() const {
    return painted(good_, [&](uint32_t x, uint32_t y) {
      Rgba pixel = readPixel(good_, x, y);
      if (pixel == background_) return pixel;
      for (const int channel : {0, 2})
        pixel[channel] += pixel[channel] < 128 ? kColourShiftLevels : -kColourShiftLevels;
      return pixel;
    });
  }

  Frame withSpokes() const {
    Frame frame = painted(good_, [&](uint32_t x, uint32_t y) { return readPixel(good_, x, y); });
    const int64_t right = good_.width - 1;
    const int64_t bottom = good_.height - 1;
    const auto spokeTo = [&](int64_t x, int64_t y) {
      const int64_t steps = std::max({std::abs(x - right / 2), std::abs(y - bottom / 2), int64_t{1}});
      for (int64_t step = 0; step <= steps; ++step) {
        uint8_t* row = frame.row(static_cast<uint32_t>(bottom / 2 + (y - bottom / 2) * step / steps));
        std::memcpy(row + 4 * (right / 2 + (x - right / 2) * step / steps), ink_.data(), 4);
      }
    };
    for (const int sixths : {1, 3, 5}) {
      for (const int side : {0, 1}) {
        spokeTo(right * sixths / 6, bottom * side);
        spokeTo(right * side, bottom * sixths / 6);
      }
    }
    return frame;
  }

  // The viewport is the rectangle that the case keeps its ink in or, if it names none, what is painted.
  v1::PixelBox viewport() const {
    for (const v1::Expectation& expectation : subject_.rules().expect()) {
      if (expectation.has_region()) continue;
      if (expectation.has_no_ink_outside())
        return touchedPixels(expectation.no_ink_outside(), subject_.geometry);
      if (expectation.has_bbox_inside()) return touchedPixels(expectation.bbox_inside(), subject_.geometry);
    }
    return report_.bbox();
  }

  // A dot in the corner that lies farthest outside the viewport.
  Frame withStrayInk() const {
    const v1::PixelBox box = viewport();
    const bool left = 2 * box.x() + box.width() >= good_.width;
    const bool top = 2 * box.y() + box.height() >= good_.height;
    return painted(good_, [&](uint32_t x, uint32_t y) {
      const bool inCorner = (left ? x : good_.width - 1 - x) < kStrayInkSide &&
                            (top ? y : good_.height - 1 - y) < kStrayInkSide;
      return inCorner ? ink_ : readPixel(good_, x, y);
    });
  }

  const Subject& subject_;
  v1::CaseResult& result_;
  FrameView good_;
  std::string goodDigest_;
  v1::ScanReport report_;
  Expectations stated_;
  Expectations withBlankGuard_;
  Frame golden_;
  Rgba background_{};
  Rgba ink_{};
  bool canFail_ = false;
};

}  // namespace

void prove(Subject& subject, v1::CaseResult& result) {
  if (Prover(subject, result).canFail()) return;
  result.set_status(v1::CaseResult::CANNOT_FAIL);
  result.add_messages("Its tolerances and expectations let every injected fault through.");
}

}  // namespace karat
