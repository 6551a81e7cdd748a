#include "kernel/import/svg/text_layout.h"

#include <utf8proc.h>

#include <algorithm>

#include "kernel/import/svg/fonts.h"
#include "kernel/import/svg/shapes.h"
#include "kernel/import/svg/structure.h"
#include "kernel/import/svg/track.h"

namespace karat::svg {
namespace {

using Runs = std::span<PlacedRun>;

double spacingOf(Length spacing, const Style& style) { return style.pixels(spacing, style.fontSize); }

bool startsRun(const Character& character, const Character& before) {
  return character.span != before.span || character.x || character.y || character.shift.x != 0 ||
         character.shift.y != 0 || character.degrees != 0 || before.degrees != 0 || character.span->path ||
         (before.code == ' ' && before.span->style.wordSpacing.value != 0);
}

void appendCharacter(int32_t code, PlacedRun& run) {
  std::array<uint8_t, 4> bytes{};
  const auto length = static_cast<size_t>(utf8proc_encode_char(code, bytes.data()));
  run.text.mutable_text()->append(reinterpret_cast<const char*>(bytes.data()), length);
  const auto direction = utf8proc_get_property(code)->bidi_class;
  run.hasLeftToRight = run.hasLeftToRight || direction == UTF8PROC_BIDI_CLASS_L;
  run.hasRightToLeft =
      run.hasRightToLeft || direction == UTF8PROC_BIDI_CLASS_R || direction == UTF8PROC_BIDI_CLASS_AL;
}

void measureRun(PlacedRun& run, Translation& translation) {
  const TextSpan& span = *run.first->span;
  run.metrics = FontChoice::of(translation).measure(*span.element, run.text);
  run.advance = run.metrics.width + run.text.letter_spacing() +
                (run.text.text().ends_with(' ') ? spacingOf(span.style.wordSpacing, span.style) : 0);
}

std::vector<PlacedRun> cutRuns(const std::vector<Character>& characters, Translation& translation) {
  std::vector<PlacedRun> runs;
  int32_t breakState = 0;
  for (size_t i = 0; i < characters.size(); ++i) {
    const bool letter =
        i == 0 || utf8proc_grapheme_break_stateful(characters[i - 1].code, characters[i].code, &breakState);
    if (i == 0 || (letter && startsRun(characters[i], characters[i - 1]))) {
      translation.spend(*characters[i].span->element, 2);
      runs.push_back({&characters[i]});
    }
    runs.back().letters += letter ? 1 : 0;
    appendCharacter(characters[i].code, runs.back());
  }
  for (PlacedRun& run : runs) {
    const TextSpan& span = *run.first->span;
    FontChoice::of(translation).writeFont(*span.element, span.style, run.text);
    run.text.set_letter_spacing(spacingOf(span.style.letterSpacing, span.style));
    run.text.set_direction(span.style.rightToLeft ? v1::Text::RTL : v1::Text::LTR);
    run.text.set_exact(span.style.exactText);
    measureRun(run, translation);
  }
  return runs;
}

// Spaces a span's letters, or stretches them, to its textLength.
void fitLength(const TextSpan& span, Runs runs, const Context& context) {
  const std::optional<double> wanted = context.within(span.style).size(*span.element, "textLength", Axis::X);
  if (!wanted || runs.empty()) return;
  double length = -runs.back().text.letter_spacing();
  size_t letters = 0;
  for (const PlacedRun& run : runs) {
    length += run.advance * run.stretch;
    letters += run.letters;
  }
  context.translation.spend(*span.element, letters / 4);
  for (PlacedRun& run : runs) {
    if ((*span.element)["lengthAdjust"] == "spacingAndGlyphs") {
      if (length > 0) run.stretch *= *wanted / length;
    } else if (letters > 1) {
      run.text.set_letter_spacing(run.text.letter_spacing() +
                                  (*wanted - length) / static_cast<double>(letters - 1));
      measureRun(run, context.translation);
    }
  }
}

// Neighbours that both run against the chunk's direction change places, with whatever neutral lies between.
std::vector<PlacedRun*> visualOrder(Runs chunk, bool rightToLeft) {
  std::vector<PlacedRun*> order;
  std::ptrdiff_t begin = 0;
  std::ptrdiff_t end = 0;
  const auto reverse = [&] { std::reverse(order.begin() + std::exchange(begin, end), order.begin() + end); };
  for (PlacedRun& run : chunk) {
    if (rightToLeft ? run.hasRightToLeft : run.hasLeftToRight) {
      reverse();
    } else if (run.hasRightToLeft || run.hasLeftToRight) {
      if (begin == end) begin = std::ssize(order);
      end = std::ssize(order) + 1;
    }
    order.push_back(&run);
  }
  reverse();
  return order;
}

// Moves `pen` past the chunk, which is then anchored as a whole.
void placeChunk(Runs chunk, Point& pen) {
  const Style& style = chunk[0].first->span->style;
  const double sense = style.rightToLeft ? -1 : 1;
  pen = {chunk[0].first->x.value_or(pen.x), chunk[0].first->y.value_or(pen.y)};
  const double start = pen.x + chunk[0].first->shift.x;
  double spacing = 0;
  for (PlacedRun* run : visualOrder(chunk, style.rightToLeft)) {
    pen = pen + run->first->shift;
    const double advance = run->advance * run->stretch;
    run->at = {style.rightToLeft ? pen.x - advance : pen.x, pen.y};
    pen.x += sense * advance;
    spacing = run->text.letter_spacing() * run->stretch;
  }
  const double shift = -style.anchor * (pen.x - sense * spacing - start);
  for (PlacedRun& run : chunk) run.at.x += shift;
  pen.x += shift;
}

// Of a <textPath>.
Track trackOf(const TextSpan& span, const Context& context) {
  const Element* const shape = span.element->has("path")
                                   ? span.element
                                   : context.translation.resolve(*span.element, span.element->href);
  if (!shape || (shape != span.element && !isShape(shape->tag))) return {};
  const Context own = context.within(context.translation.styleOf(*shape));
  Outline outline;
  readShapeOutline(*shape, own, outline);
  // Letters turn with the lines, so those must be short.
  constexpr double kDetail = 20'000;
  return {outline, shape == span.element ? Affine{} : transformOf(own), kDetail, *shape, context.translation};
}

Affine runAt(const PlacedRun& run, Point origin) {
  const TextSpan& span = *run.first->span;
  const Baseline& baseline = span.style.baseline;
  const double drop = baseline.ascent * run.metrics.ascent + baseline.descent * run.metrics.descent +
                      baseline.size * run.text.size();
  return Affine::translation(origin + Point{0, drop - span.rise}) * rotation(run.first->degrees) *
         Affine::scaling(run.stretch, 1);
}

// Lays runs, whose x is a distance along the path, on it by their middles.
void followPath(Runs runs, const Context& context, Point& pen) {
  const TextSpan& span = *runs[0].first->span->path;
  if ((*span.element)["side"] == "right")
    context.translation.unsupported(*span.element, "the side of a <textPath>");
  const Track track = trackOf(span, context);
  const Length start = context.given(*span.element, "startOffset").value_or(Length{});
  const double offset =
      span.style.pixels(start, track.length()) * (start.unit == Length::Unit::Percent ? 1 : track.unit());
  for (PlacedRun& run : runs) {
    const double half = run.metrics.width * run.stretch / 2;
    const std::optional<Affine> frame = track.frameAt(offset + run.at.x + half);
    run.hidden = !frame;
    if (!frame) continue;
    run.userFromRun = *frame * runAt(run, {-half, run.at.y});
    pen = (*frame)({half, 0});
  }
}

}  // namespace

std::vector<PlacedRun> layOutRuns(const TextContent& content, const Context& context) {
  std::vector<PlacedRun> runs = cutRuns(content.characters, context.translation);
  const auto runFrom = [&](size_t character) {
    return std::ranges::lower_bound(runs, content.characters.data() + character, {}, &PlacedRun::first);
  };
  std::for_each(content.spans.rbegin(), content.spans.rend(), [&](const TextSpan& span) {
    fitLength(span, {runFrom(span.begin), runFrom(span.end)}, context);
  });

  Point pen;
  for (auto begin = runs.begin(); begin != runs.end();) {
    const TextSpan* const path = begin->first->span->path;
    const auto end =
        std::find_if(begin, runs.end(), [&](const PlacedRun& run) { return run.first->span->path != path; });
    if (path) pen = {};
    for (auto chunk = begin; chunk != end;) {
      const auto next =
          std::find_if(chunk + 1, end, [](const PlacedRun& run) { return run.first->x || run.first->y; });
      const double lift = pen.y;
      placeChunk({chunk, next}, pen);
      // On a path, only dy moves letters off it.
      const double unwanted = path ? chunk->first->y.value_or(lift) - lift : 0;
      pen.y -= unwanted;
      for (; chunk != next; ++chunk) {
        chunk->at.y -= unwanted;
        chunk->userFromRun = runAt(*chunk, chunk->at);
      }
    }
    if (path) followPath({begin, end}, context, pen);
    begin = end;
  }
  return runs;
}

}  // namespace karat::svg
