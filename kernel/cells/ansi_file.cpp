// ANSI text -> what a terminal shows. The bytes are cut into text and sequences here, and written out again
// for libvterm, which overruns its arrays on a long list of parameters and never ends some repeats.
#include <fmt/format.h>

#include "kernel/base/error.h"
#include "kernel/cells/terminal.h"

namespace karat {
namespace {

constexpr char kEscapeByte = '\x1b';
constexpr size_t kMostParametersKept = 64;
constexpr size_t kMostParametersSent = 8;
// Room under the last line, for sequences that move the cursor there.
constexpr uint32_t kSpareRows = 1000;

struct Parameter {
  std::optional<uint32_t> value;
  bool subordinate = false;  // it follows a colon
};

struct Sequence {
  std::string_view leader;
  std::vector<Parameter> parameters;  // at least one
  std::string_view intermediates;
  char command = 0;

  uint32_t at(size_t index) const {
    return index < parameters.size() ? parameters[index].value.value_or(0) : 0;
  }
};

std::string_view takeBytesIn(std::string_view& text, char low, char high) {
  const auto end = std::ranges::find_if(text, [&](char byte) { return byte < low || byte > high; });
  const std::string_view taken(text.begin(), end);
  text.remove_prefix(taken.size());
  return taken;
}

class AnsiReader {
 public:
  AnsiReader(std::string_view text, Terminal& terminal, Graphemes& graphemes)
      : whole_(text),
        rest_(text),
        terminal_(terminal),
        graphemes_(graphemes),
        hasReturns_(text.find('\r') != std::string_view::npos) {}

  // Returns whether the last line was ended.
  bool run(bool mayScroll) && {
    try {
      while (!rest_.empty()) {
        step();
        if (!mayScroll && terminal_.scrolledOffTheTop())
          fail(ErrorCode::OverLimit, "is past the limit of {} rows; give a number of rows to see the end",
               kMostTerminalRows);
      }
    } catch (const Error& error) {
      throw error.within(fmt::format("line {}", 1 + std::count(whole_.data(), rest_.data(), '\n')));
    }
    return lineEnded_;
  }

 private:
  void step() {
    const char byte = rest_[0];
    if (byte == kEscapeByte) return readEscape();
    // A final line break must not scroll a full screen, so each waits until something follows it.
    finishLine();
    if ((byte & 0x80) != 0 || (byte >= ' ' && byte < 0x7f)) return readText();
    rest_.remove_prefix(1);
    if (byte == '\n') {
      lineEnded_ = true;
    } else if (byte >= '\b' && byte <= '\x0f') {
      terminal_.send({&byte, 1});
    }
  }

  // In a file a line feed starts a line. In the raw output of a full-screen program it only moves down.
  void finishLine() {
    if (std::exchange(lineEnded_, false)) terminal_.send(addressesCursor_ && hasReturns_ ? "\n" : "\r\n");
  }

  void readText() {
    std::string_view after = rest_;
    std::string_view plain = takeBytesIn(after, ' ', '~');
    // Accents may follow the last letter.
    if (!plain.empty() && !after.empty() && (after[0] & 0x80) != 0) plain.remove_suffix(1);
    terminal_.send(plain);
    rest_.remove_prefix(plain.size());
    if (!plain.empty()) return;
    const char* const start = rest_.data();
    const std::optional<Symbol> symbol = graphemes_.take(rest_);
    if (rest_.data() == start + 1) {
      terminal_.send({start, 1});  // so that the line-drawing character set applies
    } else if (symbol) {
      terminal_.print(*symbol);
    }
  }

  void readEscape() {
    const char* const start = rest_.data();
    rest_.remove_prefix(1);
    const std::string_view intermediates = takeBytesIn(rest_, ' ', '/');
    if (rest_.empty() || rest_[0] < '0' || rest_[0] > '~') return;
    const char command = rest_[0];
    rest_.remove_prefix(1);
    if (intermediates.empty() && command == '[') return readSequence();
    if (intermediates.empty() && std::string_view("]PX^_").find(command) != std::string_view::npos)
      return skipString();
    const bool picksCharacterSet =
        intermediates.size() == 1 && intermediates[0] >= '(' && intermediates[0] <= '+';
    if (!picksCharacterSet) finishLine();
    if (intermediates.size() <= 1) terminal_.send({start, rest_.data()});
  }

  // Titles, links and pictures. What ends one, but for a bell, is a sequence of its own that does nothing.
  void skipString() {
    rest_.remove_prefix(std::min(rest_.find_first_of("\a\x18\x1b"), rest_.size()));
    if (rest_.starts_with("\x1b\\")) rest_.remove_prefix(2);
    if (rest_.starts_with('\a')) rest_.remove_prefix(1);
  }

  void readSequence() {
    sequence_.leader = takeBytesIn(rest_, '<', '?');
    sequence_.parameters.assign(1, {takeNumber(rest_)});
    while (rest_.starts_with(';') || rest_.starts_with(':')) {
      const bool subordinate = rest_[0] == ':';
      rest_.remove_prefix(1);
      const Parameter parameter{takeNumber(rest_), subordinate};
      if (sequence_.parameters.size() < kMostParametersKept) sequence_.parameters.push_back(parameter);
    }
    sequence_.intermediates = takeBytesIn(rest_, ' ', '?');
    if (rest_.empty() || rest_[0] < '@' || rest_[0] > '~') return;
    sequence_.command = rest_[0];
    rest_.remove_prefix(1);
    // Those with intermediates set the cursor's shape, ask questions, or are malformed.
    if (sequence_.intermediates.empty()) obey(sequence_);
  }

  void obey(const Sequence& sequence) {
    const char command = sequence.command;
    if (sequence.leader == "?" && (command == 'h' || command == 'l')) return setPrivateModes(sequence);
    if (!sequence.leader.empty()) return;
    if (command == 'm') return setRendition(sequence);
    finishLine();
    addressesCursor_ = addressesCursor_ || command == 'r' || command == 'd' ||
                       ((command == 'H' || command == 'f') && sequence.parameters.size() > 1);
    if (command == 'b')
      return terminal_.repeatLastSymbol(std::clamp(sequence.at(0), 1U, kMostTerminalColumns));
    // libvterm knows only DEC's way to save and restore the cursor.
    if (command == 's' && !sequence.parameters[0].value)
      return terminal_.send(
          "\x1b"
          "7");
    if (command == 'u')
      return terminal_.send(
          "\x1b"
          "8");

    std::string text = "\x1b[";
    for (size_t i = 0; i < std::min(sequence.parameters.size(), kMostParametersSent); ++i) {
      if (i > 0) text += ';';
      // To a terminal 0 is the same as nothing.
      if (sequence.at(i) > 0) text += std::to_string(std::min(sequence.at(i), kMostTerminalRows));
    }
    terminal_.send(text + command);
  }

  // One at a time, since libvterm reads only the first.
  void setPrivateModes(const Sequence& sequence) {
    constexpr uint32_t kOldAlternateScreen = 47;
    for (size_t i = 0; i < sequence.parameters.size(); ++i) {
      const uint32_t mode = sequence.at(i) == kOldAlternateScreen ? 1047 : std::min(sequence.at(i), 9999U);
      if (mode >= 1047 && mode <= 1049) {
        finishLine();
        addressesCursor_ = true;
      }
      terminal_.send(fmt::format("\x1b[?{}{}", mode, sequence.command));
    }
  }

  void setRendition(const Sequence& sequence) {
    const std::vector<Parameter>& parameters = sequence.parameters;
    for (size_t first = 0, end = 0; first < parameters.size(); first = end) {
      for (end = first + 1; end < parameters.size() && parameters[end].subordinate;) ++end;
      const uint32_t code = sequence.at(first);
      if (code == 38 || code == 48 || code == 58) {
        if (end == first + 1)
          end = std::min(first + (sequence.at(first + 1) == 2 ? 5 : 3), parameters.size());
        setColour(sequence, first, end);
        continue;
      }
      if (code == 2 || code == 22 || code == 0) terminal_.setModifiers(kDim, code == 2);
      if (code == 6 || code == 25 || code == 0) terminal_.setModifiers(kRapidBlink, code == 6);
      if (code == 8 || code == 28 || code == 0) terminal_.setModifiers(kHidden, code == 8);
      const bool endsUnderline = code == 4 && end > first + 1 && sequence.at(first + 1) == 0;
      terminal_.send(fmt::format("\x1b[{}m", endsUnderline ? 24 : std::min(code, 999U)));
    }
  }

  // With colons, a colour space may come before red, green and blue.
  void setColour(const Sequence& sequence, size_t first, size_t end) {
    const uint32_t form = sequence.at(first + 1);
    const size_t count = form == 2 ? 3 : 1;
    if ((form != 2 && form != 5) || end < first + 2 + count || sequence.at(first) == 58) return;
    const size_t start = first + (form == 2 && end > first + 5 ? 3 : 2);
    std::string text = fmt::format("\x1b[{};{}", sequence.at(first), form);
    for (size_t i = start; i < start + count; ++i) {
      if (sequence.at(i) > 255)
        fail(ErrorCode::BadInput, "a colour is out of range; its numbers must be from 0 to 255");
      text += fmt::format(";{}", sequence.at(i));
    }
    terminal_.send(text + 'm');
  }

  std::string_view whole_;
  std::string_view rest_;
  Terminal& terminal_;
  Graphemes& graphemes_;
  Sequence sequence_;
  bool hasReturns_;
  bool addressesCursor_ = false;
  bool lineEnded_ = false;
};

}  // namespace

CellPicture readAnsi(std::string_view bytes, ScreenSize size, Graphemes& graphemes) {
  if (size.columns > kMostTerminalColumns || size.rows > kMostTerminalRows) {
    fail(ErrorCode::OverLimit, "a terminal has at most {} columns and {} rows", kMostTerminalColumns,
         kMostTerminalRows);
  }
  // ANSI art keeps a record about itself behind an end-of-text byte.
  const std::string_view text = checkedText(bytes.substr(0, bytes.find("\x1aSAUCE")));

  // A side that is left open gets more room than the content can use.
  const uint32_t columns = size.columns ? size.columns : kMostTerminalColumns;
  const uint64_t mostLines =
      static_cast<uint64_t>(std::ranges::count(text, '\n')) + 2 * text.size() / columns;
  const auto rows = static_cast<uint32_t>(
      size.rows ? size.rows : std::min<uint64_t>(mostLines + kSpareRows, kMostTerminalRows));
  Terminal terminal({columns, rows}, (uint64_t{1} << 24) + 256 * text.size());
  const bool lineEnded =
      AnsiReader(text, terminal, graphemes).run(size.rows != 0 || rows < kMostTerminalRows);

  const ScreenSize used = terminal.usedSize();
  if (size.columns == 0) size.columns = std::max(used.columns, 1U);
  // A cursor at the very bottom was sent there to measure the screen.
  const uint32_t lines = terminal.cursorRow() + 1 == rows ? 0 : terminal.cursorRow() + (lineEnded ? 1 : 0);
  if (size.rows == 0) size.rows = std::max({used.rows, lines, 1U});
  CellPicture picture{terminal.picture(size)};
  if (used.rows == 0 && terminal.leftAlternateScreen()) {
    picture.warnings.emplace_back(
        "the screen is blank, because the program has left the alternate screen; capture it while it runs");
  }
  if (text.empty()) picture.warnings.emplace_back("is empty, so the screen is blank");
  return picture;
}

}  // namespace karat
