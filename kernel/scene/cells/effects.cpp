// Effects move and replace whole cells, by RustPixel's formulas.
#include "kernel/base/portable_math.h"
#include "kernel/scene/cells/buffers.h"

namespace karat {
namespace {

// For amounts and frequencies. It keeps every product far from overflow.
constexpr double kLargestEffectNumber = 1e6;

class EffectRun {
 public:
  EffectRun(const v1::CellEffect& effect, CellGrid& grid, CellContext& context)
      : effect_(effect),
        grid_(grid),
        context_(context),
        intensity_(effect.has_intensity() ? checkedShare("intensity", effect.intensity()) : 1),
        centre_(readPair("center", effect.center(), {0.5, 0.5}, kLargestEffectNumber)) {}

  void apply() {
    using Effect = v1::CellEffect;
    switch (effect_.kind()) {
      case Effect::WAVE:
        return wave(signedAmount(0.05), frequency(15));
      case Effect::RIPPLE:
        return ripple(signedAmount(0.05), frequency(10));
      case Effect::SWIRL:
        return swirl(signedAmount(2));
      case Effect::NOISE:
      case Effect::DISSOLVE:
        return noise(amount(0.2, 1));
      case Effect::FADE:
        return fade(amount(128, 255));
      case Effect::PIXELATE:
        return pixelate(amount(2));
      case Effect::BLUR:
        return blur(amount(2));
      case Effect::DISTORTION:
        wave(signedAmount(0.05), 15);
        return ripple(signedAmount(0.05), 10);
      case Effect::GLITCH:
        pixelate(std::floor(4 * amount(0.5, 1)) + 1);
        wave(0.1 * amount(0.5, 1), 20);
        return noise(0.2 * amount(0.5, 1));
      default:
        fail(ErrorCode::BadInput, "kind: is required");
    }
  }

 private:
  double amount(double fallback, double most = kLargestEffectNumber) const {
    return effect_.has_amount() ? checkedSize("amount", effect_.amount(), most) : fallback;
  }
  double signedAmount(double fallback) const {
    checkedSize("amount", std::abs(effect_.amount()), kLargestEffectNumber);
    return effect_.has_amount() ? effect_.amount() : fallback;
  }
  double frequency(double fallback) const {
    return effect_.has_frequency() ? checkedSize("frequency", effect_.frequency(), kLargestEffectNumber)
                                   : fallback;
  }
  double phase() const { return std::fmod(context_.time, 2 * kPi); }

  // Each cell becomes the one at sourceOf(its own place), or the nearest to that.
  template <typename Source>
  void gather(Source sourceOf) {
    context_.spend(8 * grid_.cells().size());
    CellGrid moved(grid_.columns(), grid_.rows());
    for (uint32_t y = 0; y < grid_.rows(); ++y) {
      for (uint32_t x = 0; x < grid_.columns(); ++x) {
        const Point source = sourceOf(Point{1.0 * x, 1.0 * y});
        const auto row = static_cast<uint32_t>(std::clamp(source.y, 0.0, grid_.rows() - 1.0));
        moved.row(y)[x] =
            grid_.row(row)[static_cast<size_t>(std::clamp(source.x, 0.0, grid_.columns() - 1.0))];
      }
    }
    grid_ = std::move(moved);
  }

  // The same in shares of the grid's size.
  template <typename Source>
  void warp(Source sourceOf) {
    const Point size{1.0 * grid_.columns(), 1.0 * grid_.rows()};
    gather([&](Point cell) {
      const Point source = sourceOf(Point{cell.x / size.x, cell.y / size.y});
      return Point{std::round(source.x * size.x), std::round(source.y * size.y)};
    });
  }

  void wave(double amplitude, double waves) {
    warp([&](Point at) {
      return at + Point{amplitude * intensity_ * portable::sin(waves * at.y + phase()), 0};
    });
  }

  void ripple(double amplitude, double waves) {
    warp([&](Point at) {
      const double distance = lengthOf(at - centre_);
      if (distance < 0.001) return at;
      return at +
             (at - centre_) * (amplitude * intensity_ * portable::sin(waves * distance - phase()) / distance);
    });
  }

  void swirl(double strength) {
    const double radius = effect_.has_radius() ? checkedSize("radius", effect_.radius()) : 0.5;
    warp([&](Point at) {
      const Point offset = at - centre_;
      const double distance = lengthOf(offset);
      if (distance < 0.001 || distance > radius) return at;
      const double nearness = 1 - distance / radius;
      const portable::SinCos turn = portable::sinCos(strength * intensity_ * nearness * nearness);
      return centre_ + offset * turn.cos + Point{-offset.y, offset.x} * turn.sin;
    });
  }

  void pixelate(double size) {
    const double side = std::max(std::floor(size * intensity_), 1.0);
    const auto middle = [&](double place) { return std::floor(place / side) * side + std::floor(side / 2); };
    gather([&](Point cell) { return Point{middle(cell.x), middle(cell.y)}; });
  }

  void blur(double radius) {
    const double reach = std::max(std::floor(radius * intensity_), 1.0);
    const auto nearby = [&](double place) {
      return place + std::fmod(place + std::floor(reach / 2), 2 * reach + 1) - reach;
    };
    gather([&](Point cell) { return Point{nearby(cell.x), nearby(cell.y)}; });
  }

  void noise(double density) {
    const std::span<Cell> cells = grid_.cells();
    context_.spend(cells.size());
    const bool grey = effect_.color().empty();
    const CellColour colour = grey ? CellColour() : context_.colour("color", effect_.color());
    CellDice dice(effect_.seed() +
                  (effect_.has_stage() ? effect_.stage() : frameAt(context_.time, kCellFramesPerSecond)));
    for (auto left = static_cast<size_t>(static_cast<double>(cells.size()) * density * intensity_); left > 0;
         --left) {
      Cell& cell = cells[dice.below(cells.size())];
      cell.symbol = Symbol::sprite(dice.below(255));
      cell.fg = grey ? CellColour::exact((100 + dice.below(100)) * 0x01010100 | 200) : colour;
    }
  }

  void fade(double alpha) {
    context_.spend(grid_.cells().size());
    const CellInks& inks = context_.inks();
    for (Cell& cell : grid_.cells()) {
      cell.fg = CellColour::exact((inks.of(cell.fg, inks.resetFg) & 0xffffff00) |
                                  static_cast<uint32_t>(alpha * intensity_));
    }
  }

  const v1::CellEffect& effect_;
  CellGrid& grid_;
  CellContext& context_;
  double intensity_;
  Point centre_;
};

}  // namespace

void applyEffect(const v1::CellEffect& effect, CellGrid& grid, CellContext& context) {
  EffectRun(effect, grid, context).apply();
}

}  // namespace karat
