#include "kernel/import/svg/source.h"

#include <iconv.h>

#include <algorithm>
#include <map>
#include <memory>

#include "kernel/base/error.h"
#include "kernel/base/printable.h"
#include "kernel/image/inflate.h"
#include "kernel/import/svg/limits.h"
#include "kernel/import/svg/values.h"

namespace karat::svg {
namespace {

void checkSourceSize(size_t bytes) {
  if (bytes > kMostBytes) fail(ErrorCode::OverLimit, "its XML is over the limit of {} MiB", kMostBytes >> 20);
}

// In lower case; empty for UTF-8.
std::string encodingOf(std::string_view xml) {
  using namespace std::string_view_literals;
  if (xml.starts_with("\xff\xfe") || xml.starts_with("<\0"sv)) return "utf-16le";
  if (xml.starts_with("\xfe\xff") || xml.starts_with("\0<"sv)) return "utf-16be";
  if (!xml.starts_with("<?xml ")) return "";
  std::string_view declaration = xml.substr(0, std::min<size_t>(xml.find("?>"), 200));
  declaration.remove_prefix(std::min(declaration.find("encoding"), declaration.size()));
  takeUntil(declaration, "=");
  const std::string name = lowerCase(unquoted(takeWord(declaration)));
  // Text that could be read this far is not UTF-16, whatever it says.
  return isOneOf(name, {"utf-8", "utf8", "us-ascii", "ascii", "utf-16"}) ? "" : name;
}

std::string decoded(std::string xml, const std::string& encoding) {
  const bool known =
      isOneOf(encoding, {"utf-16le", "utf-16be", "latin1", "shift_jis", "euc-jp", "euc-kr", "gb2312", "gbk",
                         "big5", "koi8-r"}) ||
      ((encoding.starts_with("iso-8859-") || encoding.starts_with("windows-125")) && encoding.size() <= 12);
  const iconv_t converter = known ? iconv_open("UTF-8", encoding.c_str()) : nullptr;
  if (!known || reinterpret_cast<intptr_t>(converter) == -1)
    fail(ErrorCode::BadInput, "line 1: the encoding \"{}\" is not supported", printable(encoding));
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);

  std::string utf8(3 * xml.size(), '\0');
  char* in = xml.data();
  char* out = utf8.data();
  size_t unread = xml.size();
  size_t room = utf8.size();
  iconv(converter, &in, &unread, &out, &room);
  utf8.resize(utf8.size() - room);
  if (unread != 0)
    fail(ErrorCode::BadInput, "line {}: is not valid {}", LineCounter().lineAt(utf8, utf8.size()), encoding);
  checkSourceSize(utf8.size());
  return utf8;
}

// The XML parser knows only the five built-in entities. Illustrator declares its own, for namespaces and
// styles.
class EntityExpander {
 public:
  EntityExpander(std::string_view xml, const OnExternalEntity& onExternal)
      : xml_(xml), onExternal_(onExternal) {}

  static bool isNeeded(std::string_view xml) {
    for (size_t at = xml.find('&'); at != std::string_view::npos; at = xml.find('&', at + 1)) {
      if (!referenceAt(xml, at).empty()) return true;
    }
    return false;
  }

  std::string run() && {
    expand(xml_, 0);
    checkSourceSize(out_.size());
    return std::move(out_);
  }

 private:
  struct Entity {
    std::string value;
    bool external = false;
  };

  // The name in "&name;", unless the parser will deal with it.
  static std::string_view referenceAt(std::string_view text, size_t at) {
    constexpr size_t kLongestName = 256;
    const std::string_view rest = text.substr(at + 1, kLongestName);
    const size_t end = rest.find_first_of("; &<\"'\n");
    if (end == std::string_view::npos || rest[end] != ';' || rest[0] == '#') return {};
    const std::string_view name = rest.substr(0, end);
    return name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos" ? "" : name;
  }

  void expand(std::string_view text, int depth) {
    while (!text.empty()) {
      if (depth == 0) offset_ = xml_.size() - text.size();
      const std::string_view name = text[0] == '&' ? referenceAt(text, 0) : "";
      if (!name.empty()) {
        insert(name, depth);
        text.remove_prefix(name.size() + 2);
        continue;
      }
      const auto through = [&](std::string_view end) { return std::min(text.find(end), text.size()); };
      const size_t length = text.starts_with("<!--")        ? through("-->")
                            : text.starts_with("<![CDATA[") ? through("]]>")
                            : text.starts_with("<?")        ? std::max<size_t>(through("?>"), 2)
                            : text.starts_with("<!ENTITY")
                                ? declare(text)
                                : std::min(text.find_first_of("<&", 1), text.size());
      out_ += text.substr(0, length);
      text.remove_prefix(length);
    }
  }

  // Returns the declaration's length.
  size_t declare(std::string_view text) {
    std::string_view rest = text.substr(std::string_view("<!ENTITY").size());
    const std::string_view name = takeWord(rest);
    rest = rest.substr(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    Entity entity{.external = !rest.starts_with('"') && !rest.starts_with('\'')};
    if (!entity.external) {
      const std::string_view value = rest.substr(1, rest.find(rest[0], 1) - 1);
      rest.remove_prefix(1 + value.size());
      // Without markup it may stand in an attribute, whose quotes it must not close.
      const bool markup = contains(value, "<");
      for (const char c : value) {
        if (!markup && (c == '"' || c == '\'')) {
          entity.value += c == '"' ? "&quot;" : "&apos;";
        } else {
          entity.value += c == '\n' ? ' ' : c;
        }
      }
    }
    entities_.emplace(name, std::move(entity));
    return static_cast<size_t>(rest.data() - text.data());
  }

  void insert(std::string_view name, int depth) {
    constexpr int kMostEntityDepth = 32;
    const auto line = [&] { return lines_.lineAt(xml_, offset_); };
    const auto found = entities_.find(name);
    if (found == entities_.end())
      fail(ErrorCode::BadInput, "line {}: the entity &{}; is not declared", line(), printable(name));
    if (found->second.external) return onExternal_(line(), name);
    added_ += found->second.value.size() + 1;
    if (added_ > kMostEntityBytes || depth == kMostEntityDepth) {
      fail(ErrorCode::OverLimit, "line {}: the entity &{}; expands past the limit of {} MiB, or of {} levels",
           line(), printable(name), kMostEntityBytes >> 20, kMostEntityDepth);
    }
    expand(found->second.value, depth + 1);
  }

  std::string_view xml_;
  const OnExternalEntity& onExternal_;
  std::map<std::string_view, Entity> entities_;
  std::string out_;
  size_t offset_ = 0;  // in the document, of what is being expanded
  size_t added_ = 0;
  LineCounter lines_;
};

}  // namespace

std::string readSource(std::string bytes, const OnExternalEntity& onExternalEntity) {
  checkSourceSize(bytes.size());
  if (isGzip(bytes)) bytes = inflated(bytes, kMostBytes, "the file");
  if (const std::string encoding = encodingOf(bytes); !encoding.empty())
    bytes = decoded(std::move(bytes), encoding);
  if (EntityExpander::isNeeded(bytes)) return EntityExpander(bytes, onExternalEntity).run();
  return bytes;
}

size_t LineCounter::lineAt(std::string_view text, size_t offset) {
  offset = std::min(offset, text.size());
  const auto [from, to] = std::minmax(offset, offset_);
  const auto between = static_cast<size_t>(std::ranges::count(text.substr(from, to - from), '\n'));
  line_ = offset < offset_ ? line_ - between : line_ + between;
  offset_ = offset;
  return line_;
}

}  // namespace karat::svg
