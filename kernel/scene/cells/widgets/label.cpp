// Labels: their lines, and the animations that go through their characters.
#include "kernel/base/portable_math.h"
#include "kernel/scene/cells/widgets/widget.h"

namespace karat {
namespace {

struct LabelLine {
  std::vector<Symbol> symbols;
  int64_t columns = 0;

  void add(Symbol symbol) {
    symbols.push_back(symbol);
    columns += symbol.columns();
  }
};

// Moves the last word, or nothing if the line is all one word, to a new line.
void breakLine(std::vector<LabelLine>& lines, bool beforeSpace) {
  LabelLine next;
  LabelLine& line = lines.back();
  const auto space = std::find(line.symbols.rbegin(), line.symbols.rend(), Symbol());
  if (!beforeSpace && space != line.symbols.rend()) {
    for (auto symbol = space.base(); symbol != line.symbols.end(); ++symbol) next.add(*symbol);
    line.symbols.erase(space.base() - 1, line.symbols.end());
    line.columns -= next.columns + 1;
  }
  lines.push_back(std::move(next));
}

std::vector<LabelLine> linesOfLabel(const WidgetMeasure& measure) {
  const int64_t room = measure.widget.wrap() && measure.room > 0 ? measure.room : INT64_MAX;
  std::string_view rest = measure.widget.text();
  measure.context.spend(4 * rest.size());
  std::vector<LabelLine> lines;
  do {
    const std::string_view paragraph = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(paragraph.size() + 1, rest.size()));
    lines.emplace_back();
    measure.context.graphemes.forEach(paragraph, [&](Symbol symbol) {
      const bool space = symbol == Symbol();
      const bool full = lines.back().columns > 0 && lines.back().columns + symbol.columns() > room;
      if (full) breakLine(lines, space || symbol.wide());
      if (!full || !space) lines.back().add(symbol);
    });
  } while (!rest.empty());
  return lines;
}

int64_t alignedStart(int64_t room, int64_t columns, v1::Widget::Align align) {
  const int64_t spare = std::max<int64_t>(room - columns, 0);
  return align == v1::Widget::RIGHT ? spare : align == v1::Widget::CENTER ? spare / 2 : 0;
}

class LabelMotion {
 public:
  using Animation = v1::Widget::Animation;

  LabelMotion(const Animation& animation, int64_t characters, const Cell& style, const CellContext& context)
      : animation_(animation),
        characters_(std::max<int64_t>(characters, 1)),
        frame_(context.time < 0 ? 0 : frameAt(context.time, kCellFramesPerSecond)),
        pace_(animation.frames_per_char() > 0 ? animation.frames_per_char() : 8),
        amplitude_(animation.has_amplitude() ? checkedSize("amplitude", animation.amplitude(), 16) : 0.4),
        wavelength_(animation.has_wavelength() ? checkedSize("wavelength", animation.wavelength()) : 8),
        speed_(animation.has_speed() ? checkedSize("speed", animation.speed(), 1e6) : 0.15),
        lit_(context.styled(style, animation.style())) {
    if (wavelength_ < 1e-6) fail(ErrorCode::BadInput, "wavelength: must be more than 0");
  }

  // Nothing for a character that does not show yet.
  std::optional<Cell> at(int64_t index, Cell cell) const {
    const int64_t turn = frame_ / pace_;
    const double phase = static_cast<double>(frame_ % pace_) / static_cast<double>(pace_);
    // A loop rests for one turn on the whole text.
    const int64_t reached = animation_.loop() ? turn % (characters_ + 1) : turn;
    if (animation_.kind() == Animation::SPOTLIGHT) {
      if (index != turn % characters_) return cell;
      return scaledCell(lit_.showing(cell.symbol), 1 + amplitude_ * portable::sin(kPi * phase));
    }
    if (animation_.kind() == Animation::WAVE) {
      const double angle =
          speed_ * static_cast<double>(frame_) + 2 * kPi * static_cast<double>(index) / wavelength_;
      cell.scaleY = static_cast<float>(std::max(0.1, 1 + amplitude_ * portable::sin(angle)));
      return cell;
    }
    if (index != reached) return index < reached ? std::optional(cell) : std::nullopt;
    if (animation_.kind() == Animation::FADE_IN) return scaledCell(cell, 0.1 + 0.9 * phase);
    return frame_ / 8 % 2 == 0 ? std::optional(cell.showing(Symbol::narrow(U'▌'))) : std::nullopt;
  }

 private:
  static Cell scaledCell(Cell cell, double scale) {
    cell.scaleX = cell.scaleY = static_cast<float>(scale);
    cell.modifiers |= kFixedSlot;
    return cell;
  }

  const Animation& animation_;
  int64_t characters_;
  int64_t frame_;
  int64_t pace_;
  double amplitude_;
  double wavelength_;
  double speed_;
  Cell lit_;
};

}  // namespace

void writeAligned(const CellPen& pen, int64_t y, std::string_view text, v1::Widget::Align align,
                  const Cell& style) {
  pen.write(alignedStart(pen.width(), pen.context().graphemes.columnsOf(text), align), y, text, style);
}

WidgetSize measureLabel(const WidgetMeasure& measure) {
  const std::vector<LabelLine> lines = linesOfLabel(measure);
  return {std::ranges::max_element(lines, {}, &LabelLine::columns)->columns, std::ssize(lines)};
}

void drawLabel(const WidgetJob& job) {
  const std::vector<LabelLine> lines = linesOfLabel(job.measure());
  std::optional<LabelMotion> motion;
  if (job.widget.has_animation()) {
    int64_t characters = 0;
    for (const LabelLine& line : lines) characters += std::ssize(line.symbols);
    under([] { return "animation"; },
          [&] { motion.emplace(job.widget.animation(), characters, job.look.body, job.pen.context()); });
  }
  job.clear();
  int64_t index = 0;
  int64_t y = 0;
  for (const LabelLine& line : lines) {
    int64_t x = alignedStart(job.pen.width(), line.columns, job.widget.align());
    for (const Symbol symbol : line.symbols) {
      const Cell still = job.look.body.showing(symbol);
      if (const std::optional<Cell> cell = motion ? motion->at(index++, still) : still)
        job.pen.put(x, y, *cell);
      x += symbol.columns();
    }
    ++y;
  }
}

}  // namespace karat
