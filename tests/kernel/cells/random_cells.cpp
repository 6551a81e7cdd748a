#include "tests/kernel/cells/random_cells.h"

#include <fmt/core.h>

namespace karat::test {
namespace {

std::string someCellColour(Dice& dice) {
  if (dice.oneIn(3)) return "reset";
  return dice.oneIn(2) ? std::to_string(dice.below(256)) : fmt::format("#{:08x}", dice.word());
}

void addSomeTransform(Dice& dice, google::protobuf::RepeatedField<double>& transform, double reach) {
  for (const double term : {1.0, 0.0, 0.0, 1.0}) transform.Add(term + dice.between(-0.4, 0.4));
  for (int axis = 0; axis < 2; ++axis) transform.Add(dice.between(-reach, reach));
}

void fillSomeWidget(Dice& dice, v1::Widget& widget, int depth) {
  widget.set_kind(depth < 2 && dice.oneIn(2)
                      ? v1::Widget::PANEL
                      : dice.pick({v1::Widget::LABEL, v1::Widget::BUTTON, v1::Widget::CHECKBOX,
                                   v1::Widget::TEXT_BOX, v1::Widget::TOAST, v1::Widget::MODAL}));
  widget.set_text(dice.pick({"Go", "two words", "日本"}));
  widget.set_focused(dice.oneIn(3));
  if (widget.kind() == v1::Widget::LABEL)
    widget.mutable_animation()->set_kind(static_cast<v1::Widget::Animation::Kind>(dice.below(4)));
  if (widget.kind() != v1::Widget::PANEL) return;
  widget.mutable_border()->set_kind(static_cast<v1::CellBorder::Kind>(dice.below(5)));
  widget.mutable_layout()->set_kind(static_cast<v1::Widget::Layout::Kind>(dice.below(4)));
  for (uint32_t left = dice.below(4); left > 0; --left)
    fillSomeWidget(dice, *widget.add_children(), depth + 1);
}

void fillSomeBuffer(Dice& dice, v1::CellBuffer& buffer) {
  if (buffer.columns() == 0) {
    buffer.set_columns(1 + dice.below(14));
    buffer.set_rows(1 + dice.below(6));
  }
  if (dice.oneIn(5)) fillSomeWidget(dice, *buffer.mutable_page()->mutable_root(), 0);
  for (uint32_t left = 2 + dice.below(8); left > 0; --left) {
    v1::CellSpan& span = *buffer.add_spans();
    span.set_column(dice.below(buffer.columns()));
    span.set_row(dice.below(buffer.rows()));
    span.set_text(
        dice.pick({"Wag", "╭─┼╬", "▚█░⣷", "中a", "🙂!", "e\u0301\ue0b0", "\U000f0151\U000f00c1"}));
    v1::CellStyle& style = *span.mutable_style();
    style.set_fg(someCellColour(dice));
    style.set_bg(someCellColour(dice));
    while (dice.oneIn(3)) style.add_modifiers(static_cast<v1::CellStyle::Modifier>(dice.below(11)));
    if (dice.oneIn(12)) style.add_scale(dice.between(0.3, 2));
  }
  if (dice.oneIn(5)) buffer.add_effects()->set_kind(static_cast<v1::CellEffect::Kind>(1 + dice.below(10)));
  if (!dice.oneIn(6) || buffer.has_page()) return;
  v1::CellTransition& transition = *buffer.mutable_transition();
  transition.set_kind(static_cast<v1::CellTransition::Kind>(1 + dice.below(13)));
  transition.set_progress(dice.between(0, 1));
  transition.mutable_to()->mutable_style()->set_bg(someCellColour(dice));
}

void fillSomeCells(Dice& dice, v1::Cells& cells) {
  cells.set_x(dice.pick({0.0, 4.0, dice.between(-20, 20)}));
  cells.set_y(dice.pick({0.0, dice.between(-20, 20)}));
  cells.add_unit(dice.pick({4.0, 8.0, 8.0, dice.between(0.7, 12)}));
  fillSomeBuffer(dice, *cells.mutable_screen());
  for (uint32_t left = dice.below(4); left > 0; --left) {
    v1::Sprite& sprite = *cells.add_layers()->add_sprites();
    fillSomeBuffer(dice, *sprite.mutable_buffer());
    sprite.set_tui(dice.oneIn(2));
    sprite.set_x(dice.between(-10, 60));
    sprite.set_y(dice.between(-10, 40));
    if (dice.oneIn(3)) sprite.set_angle(dice.pick({90.0, dice.between(-360, 360)}));
    if (dice.oneIn(3)) sprite.set_alpha(dice.below(256));
    if (dice.oneIn(3)) sprite.add_scale(dice.between(0.2, 3));
  }
}

void fillSomeParticles(Dice& dice, v1::Particles& particles) {
  particles.set_x(dice.between(20, 70));
  particles.set_y(dice.between(20, 50));
  particles.set_seed(dice.word());
  particles.set_start(-1);
  particles.set_emission_rate(dice.between(5, 40));
  particles.set_spread(6);
  particles.add_speed(30);
  particles.add_tangential_acceleration(dice.pick({0.0, 60.0}));
  particles.add_spin(0);
  particles.add_spin(dice.pick({0.0, 4.0}));
  particles.add_color(fmt::format("#{:08x}", dice.word()));
  if (dice.oneIn(2)) return particles.set_symbols("*●🙂");
  particles.set_shape(static_cast<v1::Particles::Shape>(dice.below(5)));
}

v1::Scene emptyOddScene(Dice& dice) {
  v1::Scene scene;
  scene.set_width(70 + dice.below(50));
  scene.set_height(50 + dice.below(40));
  scene.set_background(dice.pick({"", "#0c0e16", "#f2efe9", "#30507080"}));
  scene.add_layers();
  return scene;
}

}  // namespace

v1::Scene randomCellScene(uint64_t seed) {
  Dice dice(seed);
  v1::Scene scene = emptyOddScene(dice);
  v1::Layer& layer = *scene.mutable_layers(0);
  v1::Item* item = layer.add_items();
  if (dice.oneIn(4)) {
    item->mutable_clip()->set_x(dice.between(0, 20));
    item->mutable_clip()->set_width(dice.between(20, 70));
    item->mutable_clip()->set_height(dice.between(20, 50));
  }
  if (dice.oneIn(4)) {
    v1::Group& group = *item->mutable_group();
    if (dice.oneIn(2)) addSomeTransform(dice, *group.mutable_transform(), 10);
    if (dice.oneIn(2)) group.set_opacity(0.7);
    item = group.add_items();
  }
  fillSomeCells(dice, *item->mutable_cells());
  if (dice.oneIn(3)) fillSomeParticles(dice, *layer.add_items()->mutable_particles());
  return scene;
}

v1::Scene randomTextureScene(uint64_t seed) {
  Dice dice(seed);
  v1::Scene scene = emptyOddScene(dice);
  v1::Textures& textures = *scene.mutable_layers(0)->add_items()->mutable_textures();
  for (const char* name : {"a", "b"}) {
    v1::Textures::Texture& texture = *textures.add_textures();
    texture.set_name(name);
    texture.set_background(dice.pick({"", "#203040", "#e0a04080"}));
    const v1::Scene content = dice.oneIn(2) ? randomCellScene(dice.word()) : randomScene(dice.word());
    for (const v1::Layer& layer : content.layers())
      texture.mutable_group()->mutable_items()->MergeFrom(layer.items());
    scene.mutable_palette()->insert(content.palette().begin(), content.palette().end());
  }
  v1::Textures::Texture& mixed = *textures.add_textures();
  mixed.set_name("mixed");
  v1::Textures::Transition& transition = *mixed.mutable_transition();
  transition.set_kind(static_cast<v1::Textures::Transition::Kind>(seed % 7));
  transition.set_from("a");
  transition.set_to("b");
  transition.set_progress(dice.between(0, 1));

  textures.add_composites()->set_texture("mixed");
  for (uint32_t left = dice.below(3); left > 0; --left) {
    v1::Textures::Composite& composite = *textures.add_composites();
    composite.set_texture(dice.pick({"a", "b", "mixed"}));
    composite.mutable_viewport()->set_x(dice.between(-10, 50));
    composite.mutable_viewport()->set_width(dice.between(10, 50));
    composite.mutable_viewport()->set_height(dice.between(10, 50));
    if (dice.oneIn(2)) composite.add_content_size(dice.between(10, 120));
    if (dice.oneIn(2)) addSomeTransform(dice, *composite.mutable_transform(), 0.5);
    if (dice.oneIn(2)) composite.set_sharpness(dice.between(0, 1));
    composite.set_alpha(100 + dice.below(156));
    composite.set_blend(
        dice.pick({v1::Group::NORMAL, v1::Group::ADD, v1::Group::MULTIPLY, v1::Group::SCREEN}));
  }
  return scene;
}

v1::Scene fullTerminalScene(uint64_t seed) {
  constexpr uint32_t kColumns = 240;
  constexpr uint32_t kRows = 67;
  Dice dice(seed);
  v1::Scene scene = sceneOf(1920, 1080, "#000000", R"({"cells": {"unit": [8]}})");
  v1::CellBuffer& screen = *scene.mutable_layers(0)->mutable_items(0)->mutable_cells()->mutable_screen();
  screen.set_columns(kColumns);
  v1::PackedCells& packed = *screen.mutable_packed();
  int32_t fg = 7;
  int32_t bg = -1;
  uint32_t bold = 0;
  for (uint32_t cell = 0; cell < kColumns * kRows; ++cell) {
    if (dice.oneIn(8)) {
      fg = 1 + static_cast<int32_t>(dice.below(255));
      bg = dice.oneIn(4) ? static_cast<int32_t>(dice.below(256)) : -1;
      bold = dice.oneIn(5) ? 1 : 0;
    }
    packed.add_symbols('!' + dice.below(94));
    packed.add_fg(fg);
    packed.add_bg(bg);
    packed.add_modifiers(bold);
  }
  return scene;
}

}  // namespace karat::test
