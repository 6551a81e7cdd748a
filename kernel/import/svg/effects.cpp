#include "kernel/import/svg/effects.h"

#include "kernel/import/svg/filters.h"
#include "kernel/import/svg/structure.h"

namespace karat::svg {
namespace {

// `user` is always the context of the element that is clipped, even where a clip path has one of its own.
void applyClipPath(const Element& holder, std::string_view url, const Context& user, Drawing& drawing) {
  Translation& translation = user.translation;
  const Element* const clipPath = translation.resolve(holder, url, Tag::ClipPath);
  if (!clipPath || drawing.empty()) return;
  const Visit visit(translation, *clipPath, Visit::kReferenced);
  const Style& style = translation.styleOf(*clipPath);
  const Units units(user, drawing.box, (*clipPath)["clipPathUnits"], false);
  if (units.box && !hasArea(drawing.box)) return drawing.clear();

  const Affine placing = transformOf(user.within(style)) * units.userFromUnits();
  Context inner = user.within(style, placing);
  inner.clipping = true;
  Drawing shapes = drawChildren(*clipPath, inner);
  shapes.transform(placing);
  drawing.clip(std::move(shapes));
  applyClipPath(*clipPath, style.clipPath, user, drawing);
}

void applyMask(const Element& holder, std::string_view url, const Context& user, Drawing& drawing) {
  Translation& translation = user.translation;
  const Element* const mask = translation.resolve(holder, url, Tag::Mask);
  if (!mask || drawing.empty()) return;
  const Visit visit(translation, *mask, Visit::kReferenced);
  const Style& style = translation.styleOf(*mask);
  const Box region = Units(user, drawing.box, (*mask)["maskUnits"], true).region(*mask, kGenerousRegion);
  const Units units(user, drawing.box, (*mask)["maskContentUnits"], false);
  if (!hasArea(region) || (units.box && !hasArea(drawing.box))) return drawing.clear();

  Drawing content = drawChildren(*mask, user.within(style, units.userFromUnits()));
  content.transform(units.userFromUnits());
  if (!region.contains(content.ink)) drawing.clip(region);
  drawing.mask(std::move(content), {style.alphaMask       ? v1::Mask::ALPHA
                                    : style.linearColours ? v1::Mask::LINEAR_LUMINANCE
                                                          : v1::Mask::LUMINANCE});
  applyMask(*mask, style.mask, user, drawing);
}

}  // namespace

void applyEffects(const Element& element, const Context& context, Drawing& drawing) {
  const Style& style = *context.style;
  if (!context.clipping && !style.filter.empty()) applyFilters(element, context, drawing);
  if (!style.clipPath.empty()) applyClipPath(element, style.clipPath, context, drawing);
  if (context.clipping) return;
  if (!style.mask.empty()) applyMask(element, style.mask, context, drawing);
  drawing.fade(style.opacity);
  if (style.isolated) drawing.isolate();
  drawing.blend(static_cast<v1::Group::Blend>(style.blend));
}

}  // namespace karat::svg
