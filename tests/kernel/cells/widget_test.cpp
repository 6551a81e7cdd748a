#include "tests/kernel/cells/grids.h"

namespace karat::test {
namespace {

// A size of 0 is left to the widget.
Screen pageOf(const std::string& root, int columns = 0, int rows = 0, double time = 0,
              const std::string& more = "") {
  return bufferOf(
      fmt::format(R"("columns": {}, "rows": {}, "page": {{{} "root": {{{}}}}})", columns, rows, more, root),
      time);
}

struct WidgetCase {
  const char* widget;
  int columns;
  Rows rows;
};

void expectWidgets(std::initializer_list<WidgetCase> cases) {
  for (const WidgetCase& each : cases) {
    const int rows = each.columns == 0 ? 0 : static_cast<int>(each.rows.size());
    EXPECT_EQ(pageOf(each.widget, each.columns, rows).rows(), each.rows) << each.widget;
  }
}

TEST(Widget, ShowsOneValue) {
  expectWidgets({
      {R"("kind": "LABEL", "text": "one two three", "wrap": true, "align": "RIGHT")",
       8,
       {" one two", "   three"}},
      {R"("kind": "BUTTON", "text": "OK")", 0, {"  OK  "}},
      {R"("kind": "BUTTON", "text": "OK", "variant": "OUTLINED")", 0, {"┌────┐", "│ OK │", "└────┘"}},
      {R"("kind": "TEXT_BOX", "text": "abcdefg", "focused": true)", 5, {"defg "}},
      {R"("kind": "TEXT_BOX", "text": "secret", "maxChars": 3, "passwordChar": "*")", 5, {"***  "}},
      {R"("kind": "TEXT_BOX", "placeholder": "Name", "border": {"kind": "ROUNDED"})",
       6,
       {"╭────╮", "│Name│", "╰────╯"}},
      {R"("kind": "CHECKBOX", "text": "a", "checked": true)", 0, {"[✓] a"}},
      {R"("kind": "TOGGLE_SWITCH", "text": "a")", 0, {"[OFF] a"}},
      {R"("kind": "SLIDER", "value": 27, "min": 10, "max": 50, "step": 10)", 5, {"──█──"}},
      {R"("kind": "PROGRESS_BAR", "value": 0.29, "percentage": true)", 10, {"██░29%░░░░"}},
      {R"("kind": "SCROLL_BAR", "variant": "HORIZONTAL", "value": 1, "pageSize": 1)", 6, {"◀──██▶"}},
      {R"("kind": "TOAST", "variant": "WARNING", "text": "Hot")", 0, {" ⚠ Hot "}},
  });
}

TEST(Widget, ShowsCollections) {
  expectWidgets({
      {R"("kind": "RADIO_GROUP", "items": ["a", "b"], "selected": [1], "spacing": 1)",
       0,
       {"( ) a", "     ", "(●) b"}},
      {R"("kind": "DROPDOWN", "items": ["a"])", 0, {"[Select...▼]"}},
      {R"("kind": "LIST", "items": ["a", "b", "c", "d", "e"], "selected": [4], "scrollBar": true)",
       2,
       {"b▲", "c█", "d█", "e▼"}},
      {R"("kind": "TREE", "nodes": [{"text": "a", "open": true, "children": [{"text": "b", "children": [{"text": "c"}]}]}, {"text": "d"}])",
       0,
       {"▼ a  ", "  ▶ b", "  d  "}},
      {R"("kind": "PRESENT_LIST", "variant": "NUMBERED", "nodes": [{"text": "a", "children": [{"text": "b"}]}, {"text": "c"}])",
       0,
       {"1. a  ", "  1. b", "2. c  "}},
      {R"("kind": "TABLE", "columns": [{"title": "Id", "width": 2}, {"title": "N", "align": "RIGHT"}], "rows": [{"cells": ["long", "100"]}])",
       0,
       {"Id    N", "───────", "lo  100"}},
      {R"("kind": "PRESENT_TABLE", "rows": [{"cells": ["中", "b"]}, {"cells": ["c", "d"]}])",
       0,
       {"中  b", "c   d"}},
      {R"("kind": "TABS", "items": ["A", "B"], "selected": [1], "children": [{"kind": "LABEL", "text": "one"}, {"kind": "LABEL", "text": "two"}])",
       0,
       {" A  [B]", "two    "}},
  });
}

TEST(Widget, FramesAndCoversOthers) {
  expectWidgets({
      {R"("text": "T", "border": {"kind": "DOUBLE"}, "rowDividers": [1], "columnDividers": [4], "canvas": [{"text": "x"}])",
       8,
       {"╔ T ═╦═╗", "║x   ║ ║", "╠════╬═╣", "╚════╩═╝"}},
      {R"("children": [{"kind": "DROPDOWN", "items": ["a"], "selected": [0], "expanded": true}, {"kind": "LABEL", "text": "under"}])",
       5,
       {"[a ▼]", " a   "}},
      {R"("children": [{"kind": "MODAL", "children": [{"kind": "LABEL", "text": "Sure?"}]}, {"kind": "LABEL", "text": "under"}])",
       22,
       {"░┌──────────────────┐░", "░│Sure?             │░", "░└──────────────────┘░"}},
  });
}

TEST(Widget, IsLaidOut) {
  expectWidgets({
      {R"("layout": {"kind": "HORIZONTAL", "spacing": 1}, "children": [{"kind": "PROGRESS_BAR", "width": 2},
          {"kind": "PROGRESS_BAR", "value": 1, "weight": 2}, {"kind": "LABEL", "hidden": true}, {"kind": "PROGRESS_BAR", "maxLength": 1}])",
       11,
       {"░░ ████ ░  "}},
      {R"("layout": {"alignment": "CENTER", "padding": [1, 0]}, "children": [{"kind": "LABEL", "text": "a"}, {"kind": "LABEL", "text": "bcd"}])",
       5,
       {"     ", "  a  ", " bcd ", "     ", "     "}},
      {R"("layout": {"kind": "GRID", "columns": 2, "rows": 1, "spacing": 1}, "children": [{"kind": "PROGRESS_BAR"},
          {"kind": "PROGRESS_BAR", "value": 1}, {"kind": "LABEL", "text": "surplus"}])",
       6,
       {"░░ ██ "}},
      {R"("layout": {"kind": "FREE"}, "children": [{"kind": "LABEL", "text": "abc", "x": 1, "y": 1, "width": 2}])",
       0,
       {"   ", " ab"}},
  });
}

TEST(Widget, TakesTheStyleOfItsForemostState) {
  const std::string styles =
      R"("styles": [{"kind": "BUTTON", "normal": {"fg": "1"}, "hovered": {"fg": "2"}, "focused": {"fg": "3"},
      "pressed": {"fg": "4"}, "disabled": {"fg": "5"}}],)";
  std::string button = R"("kind": "BUTTON", "text": "x")";
  uint32_t index = 1;
  std::vector<Cell> looks;
  for (const char* state : {"hovered", "focused", "pressed", "disabled", "hidden"}) {
    EXPECT_EQ(pageOf(button, 1, 1, 0, styles).at(0, 0).fg, CellColour::indexed(index++)) << button;
    for (const char* theme : {R"("theme": "DARK",)", R"("theme": "LIGHT",)", R"("theme": "TERMINAL",)"}) {
      const Cell look = pageOf(button, 1, 1, 0, theme).at(0, 0);
      EXPECT_NE(look.fg, look.bg) << theme << button;
      EXPECT_EQ(std::ranges::count(looks, look), 0) << theme << button;
      looks.push_back(look);
    }
    button += fmt::format(R"(, "{}": true)", state);
  }
  EXPECT_EQ(pageOf(button, 1, 1).rows(), Rows{" "});
}

TEST(Widget, MovesWithTime) {
  const auto label = [](const char* kind, int frame) {
    return pageOf(
        fmt::format(R"("kind": "LABEL", "text": "abc", "animation": {{"kind": "{}", "loop": true}})", kind),
        0, 0, frame / 60.0);
  };
  EXPECT_EQ(label("TYPEWRITER", 8).rows(), Rows{"a  "});
  EXPECT_EQ(label("TYPEWRITER", 16).rows(), Rows{"ab▌"});
  EXPECT_EQ(label("TYPEWRITER", 32).rows(), Rows{"▌  "});
  EXPECT_FLOAT_EQ(label("FADE_IN", 12).at(1, 0).scaleX, 0.55F);
  EXPECT_FLOAT_EQ(label("SPOTLIGHT", 12).at(1, 0).scaleX, 1.4F);
  EXPECT_EQ(label("SPOTLIGHT", 12).at(1, 0).modifiers, kFixedSlot);
  EXPECT_FLOAT_EQ(label("WAVE", 0).at(2, 0).scaleY, 1.4F);
  EXPECT_EQ(pageOf(R"("kind": "TOAST", "start": 1)", 2, 1, 3.9).rows(), Rows{" ℹ"});
  EXPECT_EQ(pageOf(R"("kind": "TOAST", "start": 1)", 2, 1, 4).rows(), Rows{"  "});
}

TEST(Widget, RefusesWhatItWouldIgnore) {
  EXPECT_THAT([] { pageOf(R"("children": [{"hidden": true, "checked": true}])"); },
              FailsWith(ErrorCode::BadInput, "page.root.children[0].checked: is not for a PANEL"));
  EXPECT_THAT([] { pageOf(R"("kind": "LABEL", "variant": "FLAT")"); },
              FailsWith(ErrorCode::BadInput, "root.variant"));
  EXPECT_THAT([] { pageOf(R"("kind": "LIST", "items": ["a"], "selected": [1])"); },
              FailsWith(ErrorCode::BadInput, "root.selected: 1 is past the last"));
}

}  // namespace
}  // namespace karat::test
