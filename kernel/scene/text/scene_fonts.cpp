#include "kernel/scene/text/scene_fonts.h"

#include <algorithm>

#include "kernel/base/printable.h"
#include "kernel/text/layout.h"

namespace karat {
namespace {

// A generous guess at one of HarfBuzz's shaping plans.
constexpr size_t kPlanBytes = size_t{64} << 10;

size_t defaultFontIndex(std::string_view name) {
  return static_cast<size_t>(std::ranges::find(kDefaultFonts, name, &DefaultFont::name) -
                             kDefaultFonts.begin());
}

}  // namespace

SceneFont::SceneFont(const DefaultFont& source, bool bold)
    : ListedFont(source.name == "emoji" ? Kind::Emoji : Kind::Plain),
      source_(&source),
      bold_(bold),
      name_(source.file(bold)) {}

SceneFont::SceneFont(std::string assetName, std::string sha256, std::shared_ptr<const Font> font)
    : ListedFont(font->coloured() ? Kind::Coloured : Kind::Plain),
      name_(std::move(assetName)),
      sha256_(std::move(sha256)),
      font_(std::move(font)),
      open_(font_.get()) {}

const Font& SceneFont::openNow() {
  const std::lock_guard lock(mutex_);
  try {
    if (!font_) font_ = openDefaultFont(*source_, bold_);
  } catch (const Error& error) {
    refuse(error);
  }
  open_.store(font_.get(), std::memory_order_release);
  return *font_;
}

void SceneFont::refuse(const Error& error) const {
  if (error.code() == ErrorCode::Cancelled || error.code() == ErrorCode::DeadlineExceeded) throw Error(error);
  if (source_) fail(ErrorCode::Fault, "the default font {} {}", name_, error.what());
  fail(error.code(), "fonts: \"{}\" {}", printable(name_), error.what());
}

void SceneFont::recordUse(SceneAssets& assets) {
  if (recorded_.load(std::memory_order_relaxed) || recorded_.exchange(true)) return;
  assets.recordFont(name_, source_ ? font().sha256() : sha256_);
}

SceneFonts& SceneFonts::of(SceneAssets& assets) {
  return *assets.once("fonts", [&] { return std::make_shared<SceneFonts>(assets); });
}

SceneFonts::SceneFonts(SceneAssets& assets) : assets_(assets) {
  static std::atomic<uint64_t> frames = 0;
  frame_ = ++frames;
  for (const DefaultFont& source : kDefaultFonts) {
    for (const bool bold : {false, true}) defaults_.push_back(std::make_unique<SceneFont>(source, bold));
  }
  for (const auto& [name, version] : textLibraries()) assets.recordLibrary(name, version);
}

SceneFont& SceneFonts::assetFont(const std::string& field, const std::string& name) {
  try {
    return *assets_.once("font " + name, [&] {
      const std::string& sha256 = assets_.sha256(field, name);
      return std::make_shared<SceneFont>(name, sha256, openFont(assets_.bytes(field, name), sha256));
    });
  } catch (const Error& error) {
    fail(error.code(), "{}: \"{}\" {}", field, printable(name), error.what());
  }
}

void SceneFonts::listFonts(const v1::Text& text, std::vector<ListedFont*>& list) {
  if (text.fonts_size() > kMostFontsPerText) {
    fail(ErrorCode::OverLimit, "fonts: {} are over the limit of {}", text.fonts_size(), kMostFontsPerText);
  }
  list.clear();
  for (int i = 0; i < text.fonts_size(); ++i) {
    const std::string& name = text.fonts(i);
    if (assets_.contains(name)) {
      list.push_back(&assetFont(fmt::format("fonts[{}]", i), name));
    } else if (const size_t index = defaultFontIndex(name); index < kDefaultFonts.size()) {
      list.emplace_back(&defaultFont(index, text.bold()))->font();
    } else {
      fail(ErrorCode::BadInput,
           "fonts[{}]: \"{}\" is neither one of the scene's assets nor sans, serif, mono, cjk or emoji", i,
           printable(name));
    }
  }
  for (const std::string_view name : {"sans", "cjk", "emoji"}) {
    ListedFont* const font = &defaultFont(defaultFontIndex(name), text.bold());
    if (std::ranges::find(list, font) == list.end()) list.push_back(font);
  }
  list[0]->font();
}

void SceneFonts::admitTypography(const v1::Text& text, const Font& first) {
  std::string key = text.language();
  for (const std::string& feature : text.features()) key.append(1, '\n').append(feature);
  const std::lock_guard lock(mutex_);
  if (typographies_.contains(key)) return;
  if (typographies_.size() == kMostTypographies) {
    fail(ErrorCode::OverLimit, ": takes the scene over the limit of {} choices of language and features",
         kMostTypographies);
  }
  typographies_.insert(std::move(key));
  first.addHeldBytes(kPlanBytes);
}

}  // namespace karat
