#include "kernel/scene/cells/styles.h"

#include <strings.h>

#include "kernel/base/printable.h"
#include "kernel/cells/cell_files.h"

namespace karat {
namespace {

constexpr std::array kCellColourNames{
    "black",    "red",      "green",      "yellow",      "blue",      "magenta",      "cyan",      "gray",
    "darkGray", "lightRed", "lightGreen", "lightYellow", "lightBlue", "lightMagenta", "lightCyan", "white"};
constexpr uint32_t kResetFgIndex = 8;

static_assert(1U << v1::CellStyle::BOLD == kBold && 1U << v1::CellStyle::REVERSED == kReversed &&
              1U << v1::CellStyle::GLOW == kGlowing);

}  // namespace

CellContext::CellContext(const v1::Cells& cells, const CellSetting& setting, Graphemes& table)
    : CellSetting(setting), graphemes(table) {
  if (cells.colors().size() > std::ssize(inks_.indexed))
    fail(ErrorCode::BadInput, "colors: has {}, but there are only 256 indexes", cells.colors().size());
  for (uint32_t index = 0; index < inks_.indexed.size(); ++index) {
    const auto entry = static_cast<int>(index);
    inks_.indexed[index] = entry < cells.colors().size()
                               ? palette.colour("colors", cells.colors(entry), entry)
                               : colourOfIndex(index);
  }
  const auto reset = [&](const char* field, const std::string& text, uint32_t fallback) {
    return text.empty() ? fallback : inks_.of(colour(field, text), fallback);
  };
  inks_.resetFg = reset("foreground", cells.foreground(), inks_.indexed[kResetFgIndex]);
  inks_.resetBg = reset("background", cells.background(), 0);
}

CellColour CellContext::colour(std::string_view field, const std::string& text) const {
  if (text[0] != '#' && !scene.palette().contains(text) && !scene.animated_palette().contains(text)) {
    const auto named = [&](const char* name) { return strcasecmp(text.c_str(), name) == 0; };
    if (named("reset")) return {};
    if (const auto* name = std::ranges::find_if(kCellColourNames, named); name != kCellColourNames.end())
      return CellColour::indexed(static_cast<uint32_t>(name - kCellColourNames.begin()));
    std::string_view rest = text;
    if (const std::optional<uint32_t> index = takeNumber(rest); index && rest.empty()) {
      if (*index > 255) fail(ErrorCode::BadInput, "{}: an index must be from 0 to 255", field);
      return CellColour::indexed(*index);
    }
  }
  return CellColour::exact(palette.colour(field, text));
}

Cell CellContext::styled(Cell cell, const v1::CellStyle& style, const char* field) const {
  under([&] { return field; },
        [&] {
          if (!style.fg().empty()) cell.fg = colour("fg", style.fg());
          if (!style.bg().empty()) cell.bg = colour("bg", style.bg());
          for (const int modifier : style.modifiers()) {
            if (!v1::CellStyle::Modifier_IsValid(modifier))
              fail(ErrorCode::BadInput, "modifiers: {} is not a modifier", modifier);
            cell.modifiers |= 1U << modifier;
          }
          const Point scale = readPair("scale", style.scale(), {cell.scaleX, cell.scaleY}, kLargestCellScale);
          cell.scaleX = static_cast<float>(scale.x);
          cell.scaleY = static_cast<float>(scale.y);
        });
  return cell;
}

Symbol CellContext::symbol(std::string_view field, std::string_view text) const {
  std::string_view rest = text;
  const std::optional<Symbol> first = rest.empty() ? Symbol() : graphemes.take(rest);
  if (!rest.empty())
    fail(ErrorCode::BadInput, "{}: \"{}\" is more than one grapheme", field, printable(text.substr(0, 64)));
  return first.value_or(Symbol());
}

void CellContext::spend(uint64_t cells) {
  constexpr uint64_t kBetweenChecks = 1 << 16;
  if ((spent_ + cells) / kBetweenChecks != spent_ / kBetweenChecks) cancellation.throwIfFired();
  if ((spent_ += cells) > kMostCellWork)
    fail(ErrorCode::OverLimit, ": takes its item over the limit of {} cells written", kMostCellWork);
}

Point readPair(const char* field, const Numbers& numbers, Point fallback, double most) {
  if (numbers.size() > 2) {
    fail(ErrorCode::BadInput, "{}: has {} numbers; give one, or one for x and one for y", field,
         numbers.size());
  }
  if (numbers.empty()) return fallback;
  return {checkedSize(field, numbers[0], most), checkedSize(field, numbers[numbers.size() - 1], most)};
}

double progressAt(double time, double progress, double start, double duration) {
  checkedCoordinate("progress", progress);
  checkedCoordinate("start", start);
  const double elapsed = checkedSize("duration", duration) > 0 ? (time - start) / duration : 0;
  return std::clamp(progress + elapsed, 0.0, 1.0);
}

uint32_t frameAt(double time, double rate, uint64_t period) {
  const auto length = static_cast<double>(period);
  const double frame = std::fmod(std::floor(std::clamp(time * rate, -1e300, 1e300) + 1e-6), length);
  return static_cast<uint32_t>(frame < 0 ? frame + length : frame);
}

}  // namespace karat
