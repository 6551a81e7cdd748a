#include "kernel/outline/path_data.h"

#include <charconv>

#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"
#include "kernel/outline/decimal.h"

namespace karat {
namespace {

bool isPathDigit(char c) { return c >= '0' && c <= '9'; }

class PathDataParser {
 public:
  PathDataParser(std::string_view data, double largest, Outline& outline, std::vector<uint32_t>* segmentEnds)
      : data_(data), largest_(largest), outline_(outline), segmentEnds_(segmentEnds) {}

  void parse() {
    next_ = data_.size() - withoutByteOrderMark(data_).size();
    skipSpace();
    if (more() && peek() != 'M' && peek() != 'm') expected("M or m to start the path");
    while (more()) {
      if (std::string_view("MmZzLlHhVvCcSsQqTtAa").find(peek()) == std::string_view::npos) {
        expected("a command (one of M Z L H V C S Q T A)");
      }
      relative_ = peek() >= 'a';
      char command = static_cast<char>(peek() & ~0x20);
      ++next_;
      skipSpace();
      commaBefore_ = false;
      do {
        readSegment(command);
        if (segmentEnds_) segmentEnds_->push_back(static_cast<uint32_t>(outline_.verbs().size()));
        previous_ = command;
        if (command == 'M') command = 'L';
      } while (command != 'Z' && (commaBefore_ || atNumber()));
    }
  }

 private:
  void readSegment(char command) {
    const Point from = at_;
    // The mirror image of the last control point, if the last segment was of the same family.
    const auto mirrored = [&](char plain, char smooth) {
      return previous_ == plain || previous_ == smooth ? checked(from + (from - control_)) : from;
    };
    switch (command) {
      case 'M':
        outline_.moveTo(at_ = point());
        break;
      case 'Z':
        outline_.close();
        at_ = outline_.current();
        break;
      case 'L':
        outline_.lineTo(at_ = point());
        break;
      case 'H':
        outline_.lineTo(at_ = checked({number() + (relative_ ? from.x : 0), from.y}));
        break;
      case 'V':
        outline_.lineTo(at_ = checked({from.x, number() + (relative_ ? from.y : 0)}));
        break;
      case 'C':
      case 'S': {
        const Point first = command == 'C' ? point() : mirrored('C', 'S');
        control_ = point();
        outline_.cubicTo(first, control_, at_ = point());
        break;
      }
      case 'Q':
      case 'T':
        control_ = command == 'Q' ? point() : mirrored('Q', 'T');
        outline_.quadTo(control_, at_ = point());
        break;
      default: {
        const Point radii{number(), number()};
        const double degrees = number();
        const bool large = flag();
        const bool clockwise = flag();
        outline_.arcTo(radii, degrees, large, clockwise, at_ = point());
      }
    }
  }

  Point point() {
    const Point given{number(), number()};
    return relative_ ? checked(at_ + given) : given;
  }

  Point checked(Point point) const {
    if (std::abs(point.x) > largest_ || std::abs(point.y) > largest_) refuseSize();
    return point;
  }

  double number() {
    numberStart_ = next_;
    // Signs and separators come in no order that a processor could foresee, so neither takes a branch.
    const int minus = peek() == '-' ? 1 : 0;
    const size_t digits = next_ + minus + (peek() == '+' ? 1 : 0);
    // This keeps "inf" and "nan" from the conversion.
    if (!isPathDigit(charAt(digits)) && !(charAt(digits) == '.' && isPathDigit(charAt(digits + 1)))) {
      expected("a number");
    }
    const char* const end = data_.data() + data_.size();
    double value = 0;
    const auto [stop, problem] = readDecimal(data_.data() + digits, end, value);
    if (problem != std::errc()) {
      // Out of range. That is no fault in a number that is merely too near zero.
      long double wide = 1;
      std::from_chars(data_.data() + digits, stop, wide);
      if (wide >= 1) refuseSize();
    }
    if (value > largest_) refuseSize();
    value *= 1 - 2 * minus;
    next_ = static_cast<size_t>(stop - data_.data());
    skipSeparator();
    return value;
  }

  // One character, so "011" is two flags and a number.
  bool flag() {
    if (peek() != '0' && peek() != '1') expected("an arc's flag (0 or 1)");
    const bool set = data_[next_++] == '1';
    skipSeparator();
    return set;
  }

  void skipSpace() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t' || peek() == '\f') ++next_;
  }

  void skipSeparator() {
    const int comma = peek() == ',' ? 1 : 0;
    const size_t past = next_ + comma + (peek() == ' ' ? 1 : 0);
    if (charAt(past) > ',' && (charAt(past) & 0x80) == 0) {
      commaBefore_ = (comma & (charAt(past) < 'A' ? 1 : 0)) != 0;
      next_ = past;
      return;
    }
    skipSpace();
    commaBefore_ = peek() == ',';
    if (!commaBefore_) return;
    ++next_;
    skipSpace();
    // The grammar has no comma before a command, but browsers allow it and so files have it.
    if (peek() >= 'A') commaBefore_ = false;
  }

  bool more() const { return next_ < data_.size(); }
  char charAt(size_t offset) const { return offset < data_.size() ? data_[offset] : '\0'; }
  char peek() const { return charAt(next_); }
  bool atNumber() const { return isPathDigit(peek()) || peek() == '.' || peek() == '-' || peek() == '+'; }

  [[noreturn]] void expected(std::string_view what) const {
    const auto byte = static_cast<unsigned char>(peek());
    const std::string found = !more()                   ? "the end"
                              : byte > 32 && byte < 127 ? fmt::format("'{}'", peek())
                                                        : fmt::format("the byte 0x{:02x}", byte);
    fail(ErrorCode::BadInput, ": at offset {}: expected {}, found {}", next_, what, found);
  }

  [[noreturn]] void refuseSize() const {
    fail(ErrorCode::OverLimit, ": at offset {}: a coordinate is over the limit of {} in size", numberStart_,
         largest_);
  }

  std::string_view data_;
  double largest_;
  Outline& outline_;
  std::vector<uint32_t>* segmentEnds_;
  size_t next_ = 0;
  size_t numberStart_ = 0;
  bool commaBefore_ = false;
  bool relative_ = false;
  char previous_ = 0;
  Point at_;
  Point control_;
};

}  // namespace

void parsePathData(std::string_view data, double largest, Outline& outline,
                   std::vector<uint32_t>* segmentEnds) {
  PathDataParser(data, largest, outline, segmentEnds).parse();
}

}  // namespace karat
