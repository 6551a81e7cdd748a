#include <array>
#include <string_view>

#include "kernel/cells/symbol_shapes.h"

namespace karat {
namespace {

enum ArmWeight { kNoArm, kLightArm, kHeavyArm, kDoubleArm };

// For each character from U+2500, the weights of its arms: up, right, down and left.
constexpr std::string_view kBoxArms =
    "0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0110 0210 0120 0220 "
    "0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120 "
    "2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212 "
    "0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212 "
    "2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0101 0202 1010 2020 "
    "0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130 "
    "3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001 "
    "1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010 ";

struct Stretch {
  int low;
  int high;
};

// Arms are numbered clockwise from the top. "Along" an arm is the axis that it runs on.
class BoxDrawing {
 public:
  BoxDrawing(char32_t character, const ShapeCell& cell, SymbolShape& shape) : cell_(cell), shape_(shape) {
    for (size_t arm = 0; arm < arms_.size(); ++arm)
      arms_[arm] = kBoxArms[size_t{5} * (character - 0x2500) + arm] - '0';
  }

  void addArms() {
    for (int arm = 0; arm < 4; ++arm) {
      if (weight(arm) == kDoubleArm) {
        addDouble(arm);
      } else if (weight(arm) != kNoArm) {
        addRun(arm, band(arm + 1, weight(arm)), junctionOfSingle(arm));
      }
    }
  }

  void addDashes(int count) {
    const int arm = weight(0) == kNoArm ? 1 : 0;
    const int length = lengthAlong(arm);
    const int gap = std::max(length / (3 * count), 1);
    for (int dash = 0; dash < count; ++dash) {
      addBar(arm, {dash * length / count + gap / 2, (dash + 1) * length / count - (gap + 1) / 2},
             band(arm + 1, weight(arm)));
    }
  }

  void addArc() {
    const Stretch column = band(1, kLightArm);
    const Stretch row = band(0, kLightArm);
    const Point corner{0.5 * (column.low + column.high), 0.5 * (row.low + row.high)};
    const Point toward{weight(1) == kNoArm ? -1.0 : 1.0, weight(2) == kNoArm ? -1.0 : 1.0};
    const double half = 0.5 * cell_.line;
    const double radius =
        std::max(std::min({corner.x, cell_.width - corner.x, corner.y, cell_.height - corner.y}), half);
    const double far = cell_.width + cell_.height;
    const auto at = [&](double x, double y) { return corner + Point{x * toward.x, y * toward.y}; };
    Outline& outline = shape_.outline;
    outline.moveTo(at(-half, far));
    outline.lineTo(at(-half, radius));
    outline.conicTo(at(-half, -half), at(radius, -half), std::sqrt(0.5));
    outline.lineTo(at(far, -half));
    outline.lineTo(at(far, half));
    outline.lineTo(at(radius, half));
    outline.conicTo(at(half, half), at(half, radius), std::sqrt(0.5));
    outline.lineTo(at(half, far));
    outline.close();
  }

 private:
  int weight(int arm) const { return arms_[static_cast<size_t>(arm % 4)]; }
  int lengthAlong(int arm) const { return arm % 2 == 0 ? cell_.height : cell_.width; }
  static bool startsAtZero(int arm) { return arm % 4 == 0 || arm % 4 == 3; }

  // Where a line of this weight crosses an arm's axis. All weights share one middle.
  Stretch band(int arm, int lineWeight) const {
    const int low = (lengthAlong(arm) - cell_.line) / 2;
    const int extra = lineWeight == kDoubleArm  ? cell_.line
                      : lineWeight == kHeavyArm ? (cell_.line + 1) / 2
                                                : 0;
    return {low - extra, low + cell_.line + extra};
  }

  // One of the two lines of a double band: the one nearer to an arm's end of its axis, or the other.
  Stretch lineOfDouble(int arm, bool nearer) const {
    const Stretch both = band(arm, kDoubleArm);
    return startsAtZero(arm) == nearer ? Stretch{both.low, both.low + cell_.line}
                                       : Stretch{both.high - cell_.line, both.high};
  }

  Stretch junctionOfSingle(int arm) const {
    const int one = weight(arm + 1);
    const int other = weight(arm + 3);
    if (one == kDoubleArm && other == kDoubleArm && weight(arm + 2) == kNoArm) return lineOfDouble(arm, true);
    return band(arm, std::max(one, other));
  }

  // Each of its lines stops at the first double arm on its own side, or else goes round the outside.
  void addDouble(int arm) {
    for (const int side : {arm + 1, arm + 3}) {
      const Stretch junction = weight(side) == kDoubleArm
                                   ? lineOfDouble(arm, true)
                                   : band(arm, std::max(weight(side), weight(side + 2)));
      addRun(arm, lineOfDouble(side, true), junction);
    }
  }

  // From the cell's edge to the far side of the junction.
  void addRun(int arm, Stretch across, Stretch junction) {
    addBar(arm, startsAtZero(arm) ? Stretch{0, junction.high} : Stretch{junction.low, lengthAlong(arm)},
           across);
  }

  void addBar(int arm, Stretch along, Stretch across) {
    if (arm % 2 == 0) std::swap(along, across);
    shape_.addRect(along.low, across.low, along.high, across.high);
  }

  std::array<int, 4> arms_{};
  const ShapeCell& cell_;
  SymbolShape& shape_;
};

}  // namespace

void addBoxDrawing(char32_t character, const ShapeCell& cell, SymbolShape& shape) {
  const Point size{1.0 * cell.width, 1.0 * cell.height};
  if (character == U'╱' || character == U'╳') shape.addLine({0, size.y}, {size.x, 0}, cell.line);
  if (character == U'╲' || character == U'╳') shape.addLine({}, size, cell.line);
  BoxDrawing box(character, cell, shape);
  if (character >= U'┄' && character <= U'┋') return box.addDashes(character < U'┈' ? 3 : 4);
  if (character >= U'╌' && character <= U'╏') return box.addDashes(2);
  if (character >= U'╭' && character <= U'╰') return box.addArc();
  box.addArms();
}

}  // namespace karat
