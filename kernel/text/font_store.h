// Where fonts come from. The process keeps those used most recently open, up to kMostKeptFontBytes.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string_view>

#include "kernel/text/font.h"

namespace karat {

inline constexpr size_t kMostKeptFontBytes = size_t{256} << 20;

struct DefaultFont {
  std::string_view name;
  std::string_view package;
  std::string_view folder;  // where the package puts them
  std::string_view regularFile;
  std::string_view boldFile;

  std::string_view file(bool bold) const { return bold ? boldFile : regularFile; }
  // In the folder that KARAT_FONTS names, else in share/karat/fonts beside the program's bin if that exists,
  // else in the distribution's. Only that one place is tried, so that a stray file never stands in.
  std::filesystem::path path(bool bold) const;
};

inline constexpr std::array<DefaultFont, 5> kDefaultFonts = {{
    {"sans", "fonts-dejavu-core", "truetype/dejavu", "DejaVuSans.ttf", "DejaVuSans-Bold.ttf"},
    {"serif", "fonts-dejavu-core", "truetype/dejavu", "DejaVuSerif.ttf", "DejaVuSerif-Bold.ttf"},
    {"mono", "fonts-dejavu-core", "truetype/dejavu", "DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"},
    {"cjk", "fonts-noto-cjk", "opentype/noto", "NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"},
    {"emoji", "fonts-noto-color-emoji", "truetype/noto", "NotoColorEmoji.ttf", "NotoColorEmoji.ttf"},
}};

// In place of kMostKeptFontBytes, for the whole process.
void limitKeptFonts(size_t bytes);

// Errors from these two are worded as Font's are.
std::shared_ptr<const Font> openDefaultFont(const DefaultFont& font, bool bold);
// Copies the bytes, unless a font with this hash is open.
std::shared_ptr<const Font> openFont(std::string_view bytes, const std::string& sha256);

}  // namespace karat
