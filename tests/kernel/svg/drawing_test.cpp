// Each feature against a plainer drawing that must look the same.
#include <gmock/gmock.h>

#include "tests/kernel/scene/pictures.h"
#include "tests/kernel/svg/svg_pictures.h"

namespace karat::test {
namespace {

struct Likeness {
  const char* name;
  std::string body;
  std::string plain;
  double levels = 1;
};

const std::string kGreenBox = R"(<rect x="10" y="20" width="40" height="30" fill="green"/>)";

std::string boxWith(const std::string& attributes) {
  return fmt::format(R"(<rect x="10" y="20" width="40" height="30" {}/>)", attributes);
}

std::string filtered(const std::string& primitives, const std::string& attributes = R"(fill="green")") {
  return fmt::format(
      R"(<filter id="f" filterUnits="userSpaceOnUse" color-interpolation-filters="sRGB">{}</filter>{})",
      primitives, boxWith(attributes + R"-( filter="url(#f)")-"));
}

std::vector<Likeness> stylingLikenesses() {
  return {
      {"ImportantBeatsStyle", "<style>rect{fill:green!important}</style>" + boxWith(R"(style="fill:red")"),
       kGreenBox},
      {"InvalidValueFallsBack", boxWith(R"(fill="green" style="fill:#12;FILL-OPACITY:1/**/")"), kGreenBox},
      {"Combinators",
       "<style>g>a+rect:last-child:not(.x){fill:green} g~rect,rect:hover{fill:red}</style><g><a/>" +
           boxWith("") + "</g>",
       kGreenBox},
      {"AttributeSelectors",
       R"(<style>[id^="ab"][id$=d][class~=y]{fill:green}</style>)" + boxWith(R"(id="abcd" class="x y")"),
       kGreenBox},
      {"Media", "<style>@media screen{rect{fill:green}}@media print{rect{fill:red}}</style>" + boxWith(""),
       kGreenBox},
      {"GeometryInCss", R"(<rect x="1" style="x:10px;y:20px;width:40%;height:30px;fill:green"/>)", kGreenBox},
      {"Units", R"(<rect x="7.5pt" y="2em" width="40vw" height="0.3125in" font-size="10" fill="green"/>)",
       kGreenBox},
      {"ColourWithProfile", boxWith(R"-(fill="#008000 icc-color(press, 1, 0, 1)")-"), kGreenBox},
      {"DisplayP3AsFigmaWritesIt",
       boxWith(R"-(style="fill:red;fill:color(display-p3 0.2160 0.4942 0.1315);fill-opacity:1;")-"),
       kGreenBox},
      {"VariablesOfTheRoot",
       "<style>:root{--level:128;--ink: rgb(0,var(--level),0)}</style>" +
           boxWith(R"-(fill="var(--ink, red)")-"),
       kGreenBox},
      {"VariablesThatAreNeverSet",
       R"-(<g fill="var(--fill-0, green)">)-" + boxWith(R"-(fill="red" style="fill:var(--none)")-") + "</g>",
       kGreenBox},
      {"TransformOrigin",
       R"-(<rect x="20" y="20" width="20" height="30" fill="green" style="transform:scaleX(2);transform-origin:center;transform-box:fill-box"/>)-",
       kGreenBox},
      {"Switch",
       R"(<switch><rect systemLanguage="de" width="9" height="9"/><foreignObject><p/></foreignObject>)" +
           kGreenBox + "<circle r='9'/></switch>",
       kGreenBox},
      {"PathUpToItsFault", R"(<path d="M10 20H50V50H10L5 x 90 90" fill="green"/>)", kGreenBox},
      {"ContextPaint",
       "<defs>" + boxWith(R"(id="r" fill="context-stroke")") +
           R"(</defs><use href="#r" stroke="green" stroke-width="0"/>)",
       kGreenBox},
  };
}

std::vector<Likeness> geometryLikenesses() {
  return {
      {"BoxIsTightAroundCurves",
       R"-(<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width="1" height="0.5"/></clipPath><path d="M10 80C10 0 90 0 90 80" clip-path="url(#c)"/>)-",
       R"-(<clipPath id="c"><rect width="100" height="50"/></clipPath><path d="M10 80C10 0 90 0 90 80" clip-path="url(#c)"/>)-"},
      {"NonScalingStroke",
       R"-(<path d="M1 2H5V5H1Z" transform="scale(10)" fill="none" stroke="red" stroke-width="4" vector-effect="non-scaling-stroke"/>)-",
       boxWith(R"(fill="none" stroke="red" stroke-width="4")")},
      {"ArcHasNoMarkersWithin",
       R"-(<marker id="m" overflow="visible"><circle r="3"/></marker><path d="M10 50A40 40 0 0 1 90 50V90" fill="none" marker-mid="url(#m)"/>)-",
       R"(<circle cx="90" cy="50" r="3"/>)"},
      {"CrispEdgesRoundAsBrowsersDo", R"(<path d="M10 20H50" stroke="black" shape-rendering="crispEdges"/>)",
       R"(<rect x="10" y="20" width="40" height="1"/>)"},
      {"PathLengthScalesDashes",
       R"(<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="6" pathLength="100" stroke-dasharray="25 75" stroke-dashoffset="-25"/>)",
       R"(<path d="M50 80A30 30 0 0 1 20 50" fill="none" stroke="red" stroke-width="6"/>)", 2},
      {"ClippedMiter",
       R"(<path d="M20 40H60H20" stroke="black" stroke-width="10" stroke-miterlimit="2" stroke-linejoin="miter-clip"/>)",
       R"(<rect x="20" y="35" width="50" height="10"/>)"},
      {"StrokeThatDoublesBack", R"(<path d="M10 20 80 55Z" stroke="black" stroke-width="0.7"/>)",
       R"(<path d="M10 20 80 55" stroke="black" stroke-width="0.7"/>)"},
      {"StrokeThatDoublesPartWayBack",
       R"(<path d="M40 35 80 55 10 20" fill="none" stroke="black" stroke-width="0.7"/>)",
       R"(<path d="M10 20 80 55" stroke="black" stroke-width="0.7"/>)", 2},
      {"StrokeThatRetracesCurves",
       R"(<path d="M10 20C30 0 50 90 70 50L90 60 70 50C50 90 30 0 10 20" fill="none" stroke="black" stroke-width="1.3"/>)",
       R"(<path d="M10 20C30 0 50 90 70 50L90 60" fill="none" stroke="black" stroke-width="1.3"/>)"},
      {"SubpathsThatShareABorder",
       R"(<path d="M10 20.3H50M90 20.3H50H10" stroke="black" stroke-width="0.5"/>)",
       R"(<path d="M10 20.3H90" stroke="black" stroke-width="0.5"/>)"},
      {"MaskInLinearLight",
       R"-(<mask id="m" color-interpolation="linearRGB"><rect width="99" height="99" fill="#bcbcbc"/></mask>)-" +
           boxWith(R"-(mask="url(#m)")-"),
       boxWith(R"(opacity="0.503")")},
      {"EmbeddedDocument",
       R"(<image x="10" y="20" width="40" href="data:image/svg+xml,%3Csvg viewBox='0 0 4 3'%3E%3Crect width='9' height='9' fill='green'/%3E%3C/svg%3E"/>)",
       kGreenBox},
  };
}

std::vector<Likeness> filterLikenesses() {
  const std::string shadow =
      filtered(R"(<feDropShadow dx="6" dy="8" stdDeviation="3" flood-color="blue" flood-opacity="0.6"/>)");
  return {
      {"ShadowAsInkscapeBuildsIt",
       filtered(
           R"(<feFlood flood-color="blue" flood-opacity="0.6"/><feComposite in2="SourceGraphic" operator="in"/><feGaussianBlur stdDeviation="3"/>)"
           R"(<feOffset dx="6" dy="8" result="o"/><feComposite in="SourceGraphic" in2="o"/>)"),
       shadow},
      {"ShadowAsFigmaBuildsIt",
       filtered(
           R"(<feColorMatrix in="SourceAlpha" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0" result="hard"/><feOffset dx="6" dy="8"/>)"
           R"(<feGaussianBlur stdDeviation="3"/><feComposite in2="hard" operator="out"/>)"
           R"(<feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0.6 0" result="s"/><feBlend in="SourceGraphic" in2="s"/>)"),
       shadow},
      {"ShadowInCss", boxWith(R"-(fill="green" style="filter:drop-shadow(rgb(0 0 255 / 60%) 6px 8px 3px)")-"),
       shadow},
      {"HardenedAlpha",
       filtered(R"(<feColorMatrix in="SourceAlpha" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0"/>)",
                R"(fill-opacity="0.1")"),
       boxWith("")},
      {"Dilate", filtered(R"(<feMorphology in="SourceAlpha" operator="dilate" radius="5"/>)"),
       R"(<rect x="5" y="15" width="50" height="40"/>)"},
      {"Erode", filtered(R"(<feMorphology in="SourceAlpha" radius="5 3"/>)"),
       R"(<rect x="15" y="23" width="30" height="24"/>)"},
      {"Subregion", filtered(R"(<feFlood flood-color="green" x="10" y="20" width="40" height="30"/>)"),
       kGreenBox},
      {"RegionCutsTheBlur",
       R"-(<filter id="f" x="0" y="0" width="1" height="1"><feGaussianBlur stdDeviation="4"/></filter>)-" +
           boxWith(R"-(filter="url(#f)")-"),
       R"-(<clipPath id="c">)-" + boxWith("") + "</clipPath>" +
           boxWith(R"-(clip-path="url(#c)" style="filter:blur(4px)")-")},
  };
}

std::vector<Likeness> textLikenesses() {
  // Every letter of this font is 1233/2048 em wide.
  const auto text = [](const std::string& attributes, const std::string& content) {
    return fmt::format(
        R"(<text font-family="monospace" font-size="20.48" text-rendering="geometricPrecision" {}>{}</text>)",
        attributes, content);
  };
  const std::string plain = text(R"(x="10" y="50")", "ab cd");
  return {
      {"SpacesCollapse", text(R"(x="10" y="50")", "\n  ab\t <tspan> c</tspan>d \n"), plain},
      {"ChunkIsAnchoredAsAWhole", text(R"(x="71.65" y="50" text-anchor="end")", "a<tspan>b c</tspan>d"),
       plain},
      {"PositionLists", text(R"(x="10 22.33 46.99" y="40" dy="10")", "abcd"), plain},
      {"WordSpacing",
       text(R"(x="10" y="50" word-spacing="-12.33" xml:space="preserve")",
            "ab <tspan word-spacing='0'> cd</tspan>"),
       plain},
      {"TextLength", text(R"(x="10" y="50" textLength="81.65")", "ab cd"),
       text(R"(x="10" y="50" letter-spacing="5")", "ab cd")},
      {"BaselineShift", text(R"(x="10" y="57")", R"(<tspan baseline-shift="7">ab cd</tspan>)"), plain},
      {"FontShorthand",
       R"(<text x="10" y="50" style="font: normal 400 20.48px/1.2 'Nonesuch', monospace" text-rendering="geometricPrecision">ab cd</text>)",
       plain},
      {"StraightTextPath",
       R"(<path id="p" d="M0 50H100"/>)" +
           text("", R"(<textPath href="#p" startOffset="10%">ab cd</textPath>)"),
       plain},
      {"PathLengthScalesTheStart",
       R"(<path id="p" d="M0 50H100" pathLength="10"/>)" +
           text("", R"(<textPath href="#p" startOffset="1">ab cd</textPath>)"),
       plain},
      {"TextAsClip",
       R"(<clipPath id="c">)" + plain +
           R"-(</clipPath><rect width="100" height="100" clip-path="url(#c)"/>)-",
       plain},
      {"MadeUpItalic", text(R"(x="10" y="50" font-style="italic")", "ab cd"),
       text(R"-(x="10" transform="matrix(1 0 -0.25 1 0 50)")-", "ab cd")},
      {"SpansRunRightToLeft",
       R"(<text x="10" y="50" text-rendering="geometricPrecision"><tspan>שלום</tspan> <tspan>עולם</tspan></text>)",
       R"(<text x="10" y="50" text-rendering="geometricPrecision">שלום עולם</text>)"},
  };
}

class SvgLooks : public testing::TestWithParam<Likeness> {};

TEST_P(SvgLooks, LikeItsPlainForm) {
  const Frame plain = drawSvg(GetParam().plain);
  ASSERT_GT(inkIn(plain), 20);
  EXPECT_LE(worstDifference(drawSvg(GetParam().body), plain), GetParam().levels);
}

std::string likenessName(const testing::TestParamInfo<Likeness>& info) { return info.param.name; }
INSTANTIATE_TEST_SUITE_P(Styling, SvgLooks, testing::ValuesIn(stylingLikenesses()), likenessName);
INSTANTIATE_TEST_SUITE_P(Geometry, SvgLooks, testing::ValuesIn(geometryLikenesses()), likenessName);
INSTANTIATE_TEST_SUITE_P(Filters, SvgLooks, testing::ValuesIn(filterLikenesses()), likenessName);
INSTANTIATE_TEST_SUITE_P(Text, SvgLooks, testing::ValuesIn(textLikenesses()), likenessName);

TEST(SvgDrawing, GradientsCanMixLinearLight) {
  const Frame frame = drawSvg(
      R"-(<linearGradient id="g" color-interpolation="linearRGB"><stop/><stop offset="1" stop-color="white"/>
      </linearGradient><rect width="100" height="100" fill="url(#g)"/>)-");
  const auto expected = [](double x, double) {
    const double level = 255 * (1.055 * std::pow(x / 100, 1 / 2.4) - 0.055);
    return Colour{level, level, level, 255};
  };
  EXPECT_LT(worstError(frame, expected), 2);
}

TEST(SvgDrawing, StrokedTextIsHollow) {
  const Frame frame = drawSvg(
      R"(<text x="10" y="90" font-size="100" font-family="sans-serif" fill="none" stroke="red" stroke-width="2">I</text>)");
  EXPECT_EQ(pixelAt(frame, 24, 50)[3], 0);
  EXPECT_THAT(pixelAt(frame, 19, 50), testing::ElementsAre(255, 0, 0, 255));
}

TEST(SvgDrawing, GroupsThatNeedNoIsolationAreFlattened) {
  std::string body = kGreenBox + boxWith(R"(opacity="0.5")");
  for (int i = 0; i < 100; ++i)
    body.insert(0, R"-(<g transform="translate(0.5)" style="isolation:isolate">)-").append("</g>");
  const v1::Scene scene = svg::importSvg(svgOf(body));
  ASSERT_EQ(scene.layers(0).items_size(), 1);
  const v1::Group& group = scene.layers(0).items(0).group();
  EXPECT_THAT(group.transform(), testing::ElementsAre(1, 0, 0, 1, 50, 0));
  ASSERT_EQ(group.items_size(), 2);
  EXPECT_EQ(group.items(1).path().fill().opacity(), 0.5);
}

TEST(SvgDrawing, NeighboursShareAClipUnlessTheyDiffer) {
  const std::string clipped = boxWith(R"-(clip-path="url(#c)")-");
  const auto groupsWith = [&](const std::string& middle) {
    const std::string clips =
        R"(<clipPath id="c"><circle r="40"/></clipPath><clipPath id="d"><circle r="41"/></clipPath>)";
    return svg::importSvg(svgOf(clips + clipped + middle + clipped)).layers(0).items_size();
  };
  EXPECT_EQ(groupsWith("<g>" + clipped + "</g>"), 1);
  EXPECT_EQ(groupsWith(boxWith(R"-(clip-path="url(#d)")-")), 3);
  for (const char* style :
       {"transform:scale(2)", "opacity:0.5", "filter:blur(1px)", "mix-blend-mode:multiply"})
    EXPECT_EQ(groupsWith(boxWith(fmt::format(R"-(clip-path="url(#c)" style="{}")-", style))), 3) << style;
  EXPECT_EQ(
      groupsWith(R"-(<g clip-path="url(#c)">)-" + boxWith(R"(style="mix-blend-mode:multiply")") + "</g>"), 3);
}

TEST(SvgDrawing, VastRegionsCostOnlyWhatIsInView) {
  const Frame frame = drawSvg(
      R"-(<filter id="f" x="-1e6" y="-1e6" width="2e6" height="2e6"><feGaussianBlur stdDeviation="2"/></filter>
      <mask id="m" x="-1e6" y="-1e6" width="2e6" height="2e6"><rect x="-1e9" y="-1e9" width="2e9" height="2e9" fill="white"/></mask>
      <pattern id="p" width="1" height="1"><rect width="2e7" height="2e7" fill="lime"/></pattern>
      <rect x="-1e7" y="-1e7" width="2e7" height="2e7" fill="url(#p)" filter="url(#f)" mask="url(#m)"/>)-");
  EXPECT_LT(worstError(frame, [](double, double) { return Colour{0, 255, 0, 255}; }), 1.5);
}

}  // namespace
}  // namespace karat::test
