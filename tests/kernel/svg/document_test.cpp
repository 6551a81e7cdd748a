// What a file may be like, what the importer says about it, and what it refuses.
#include <fmt/core.h>
#include <zlib.h>

#include "kernel/base/file.h"
#include "kernel/draw/digest.h"
#include "kernel/import/import.h"
#include "kernel/text/font_store.h"
#include "tests/kernel/svg/svg_pictures.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string gzipped(const std::string& text, size_t times = 1) {
  const ScratchFolder folder;
  gzFile file = gzopen((folder / "file.gz").c_str(), "wb1");
  for (size_t i = 0; i < times; ++i) gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return readFile(folder / "file.gz");
}

std::string pixelsOf(const char* name, const std::string& bytes) {
  return digest(drawOnCpu(importScene(name, bytes)).view());
}

auto importing(const std::string& bytes) {
  return [=] { importScene("art.svg", bytes); };
}

v1::ImportOptions skipping() {
  v1::ImportOptions options;
  options.set_skip_unsupported(true);
  return options;
}

TEST(SvgFile, ItsWrappingChangesNothing) {
  const std::string plain =
      svgOf("\n<path d='M10 10\n90 20 50 90' fill='teal'/>\n<text y='40'>caf&#233;</text>\n");
  const std::string expected = pixelsOf("a.svg", plain);
  std::string crlf;
  std::string utf16 = "\xff\xfe";
  for (const char c : plain) {
    crlf += c == '\n' ? "\r\n" : std::string(1, c);
    utf16 += {c, '\0'};
  }
  std::string latin = plain;
  latin.replace(latin.find("&#233;"), 6, "\xe9");
  const std::string prefixed =
      R"(<!DOCTYPE s:svg [<!ENTITY ink "teal"><!ENTITY shape "<s:path d='M10 10 90 20 50 90' fill='&ink;'/>">]>
      <s:svg xmlns:s="http://www.w3.org/2000/svg" xmlns="urn:other" width="100" height="100"><!-- &none; -->
      <rect width="50" height="50"/>&shape;<s:text y="40"><![CDATA[caf]]>é</s:text></s:svg>)";
  for (const std::string& bytes : {"\xef\xbb\xbf" + plain, crlf, utf16, gzipped(plain), prefixed,
                                   R"(<?xml version="1.0" encoding="ISO-8859-1"?>)" + latin}) {
    EXPECT_EQ(pixelsOf("A.SVGZ", bytes), expected) << bytes;
    EXPECT_EQ(pixelsOf("no-extension", bytes), expected) << bytes;
  }
}

TEST(SvgFile, HasASizeWhateverItLeavesOut) {
  const auto sizeOf = [](const std::string& attributes) {
    const v1::Scene scene =
        svg::importSvg(fmt::format(R"(<svg {}><rect x="5" width="60" height="70"/></svg>)", attributes));
    return fmt::format("{}x{}", scene.width(), scene.height());
  };
  EXPECT_EQ(sizeOf(R"(width="2in" height="25.4mm")"), "192x96");
  EXPECT_EQ(sizeOf(R"(viewBox="5 5 40 30" width="100%")"), "40x30");
  EXPECT_EQ(sizeOf(R"(viewBox="5 5 40 30" height="60")"), "80x60");
  EXPECT_EQ(sizeOf(R"(viewBox="0 0 1 0.5")"), "300x150");
  EXPECT_EQ(sizeOf(R"(width="406.25" height="10.3")"), "406x10");
  EXPECT_EQ(sizeOf(R"(width="20")"), "20x70");
  EXPECT_EQ(sizeOf(""), "65x70");
  EXPECT_THAT([&] { sizeOf(R"(width="0")"); }, FailsWith(ErrorCode::BadInput, "width is 0"));
}

TEST(SvgFile, AnIconOfAFractionalSizeFillsItsThumbnail) {
  v1::View view;
  view.set_scale(10);
  const auto cornerOnly = [&](double side) {
    return drawOnCpu(
        svg::importSvg(fmt::format(
            R"(<svg width="{0}" height="{0}" viewBox="0 0 2 2"><rect x="1" y="1" width="1" height="1"/></svg>)",
            side)),
        view);
  };
  for (const double side : {25.6, 26.4})
    EXPECT_EQ(shareOfUnlikeBlocks(cornerOnly(side), cornerOnly(26), 1), 0) << side;
}

TEST(SvgFile, DamageIsNamedWithItsLine) {
  EXPECT_THAT(importing(svgOf("\n\n<g></a>")),
              FailsWith(ErrorCode::BadInput, "art.svg: line 3: is not well-formed XML"));
  EXPECT_THAT(importing("\n<html/>"), FailsWith(ErrorCode::BadInput, "line 2: the root element is not"));
  EXPECT_THAT(importing(svgOf("\n<text>&nbsp;</text>")),
              FailsWith(ErrorCode::BadInput, "line 2: the entity &nbsp;"));
  EXPECT_THAT(importing(svgOf("\n<text>\xff</text>")),
              FailsWith(ErrorCode::BadInput, "line 2: its text is not valid UTF-8"));
  EXPECT_THAT(importing(gzipped(svgOf("")).substr(0, 40)),
              FailsWith(ErrorCode::BadInput, "compressed data is damaged"));
}

TEST(SvgUnsupported, IsAnErrorOrElseListed) {
  const std::string shape = R"(<rect id="r" width="50" height="50"/>)";
  const std::string expected = digest(drawSvg(shape).view());
  const auto styled = [](const std::string& style) {
    return fmt::format(R"(<rect width="50" height="50" style="{}"/>)", style);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"<filter id='f'><feTurbulence/></filter>" + styled("filter:url(#f)"), "<feTurbulence>"},
      {styled("filter:sepia(1)"), "sepia()"},
      {styled("clip-path:circle(9px)"), "clip-path"},
      {styled("--ink:red;fill:var(--ink)"), "var(--ink)"},
      {shape + "<foreignObject><p xmlns='urn:html'/></foreignObject>", "<foreignObject>"},
      {shape + "<flowRoot><flowPara>words</flowPara></flowRoot>", "<flowRoot>"},
      {shape + "<g><animate/></g>", "<animate>"},
      {shape + "<style>@import url(a.css);</style>", "@import"},
      {shape + "<style>rect:nth-of-type(1){fill:red}</style>", "rect:nth-of-type(1)"},
      {shape + "<text writing-mode='tb' fill='none'>a</text>", "writing-mode"},
      {shape + "<image href='data:image/gif;base64,R0lGODlh'/>", "PNG, JPEG, WebP or SVG"},
      {shape + "<use href='other.svg#r'/>", "other.svg#r"},
  };
  for (const auto& [body, feature] : cases) {
    const std::string document = svgOf("\n" + body);
    EXPECT_THAT(importing(document), testing::AllOf(FailsWith(ErrorCode::BadInput, "line 2: "),
                                                    FailsWith(ErrorCode::BadInput, feature)));
    const v1::Scene scene = svg::importSvg(document, skipping());
    EXPECT_THAT(scene.warnings(), ElementsAre(testing::AllOf(HasSubstr("line 2: "), HasSubstr(feature))));
    EXPECT_EQ(digest(drawOnCpu(scene).view()), expected) << body;
  }
}

TEST(SvgUnsupported, DoesNotMatterWhereNothingShowsIt) {
  const v1::Scene scene = svg::importSvg(svgOf(
      R"-(<filter id="unused"><feTurbulence/></filter><style>b:has(i){fill:red} @keyframes k{to{opacity:0}}</style>
      <g display="none"><foreignObject><p/></foreignObject></g><rect width="9" height="9" style="writing-mode:tb"/>)-"));
  EXPECT_THAT(scene.warnings(), testing::IsEmpty());
}

TEST(SvgUnsupported, NoOtherFileIsRead) {
  const ScratchFolder folder;
  writeFile(folder / "other.svg", svgOf(R"(<rect id="r" width="50" height="50"/>)"));
  writeFile(folder / "part.xml", R"(<rect width="50" height="50"/>)");
  writeFile(folder / "art.svg",
            fmt::format(R"(<!DOCTYPE svg [<!ENTITY part SYSTEM "{}">]>{})", (folder / "part.xml").string(),
                        svgOf(R"(&part;<image href="other.svg"/><use href="other.svg#r"/>)")));
  EXPECT_THAT([&] { importSceneFile(folder / "art.svg"); },
              FailsWith(ErrorCode::BadInput, "the external entity &part;"));
  const v1::Scene scene = importSceneFile(folder / "art.svg", skipping());
  EXPECT_EQ(scene.warnings_size(), 3);
  EXPECT_EQ(scene.layers(0).items_size() + scene.assets_size(), 0);
}

TEST(SvgFonts, AFamilyIsSuppliedOrReported) {
  const auto text = [](const std::string& family) {
    return fmt::format(R"(<text y="30" font-family="{}">Ag</text>)", family);
  };
  const std::string mono = digest(drawSvg(text("monospace")).view());
  EXPECT_THAT(svg::importSvg(svgOf(text("'DejaVu Sans', Arial"))).warnings(), testing::IsEmpty());
  const v1::Scene mapped = svg::importSvg(svgOf(repeated(text("Courier New"), 2)));
  EXPECT_THAT(mapped.warnings(), ElementsAre(testing::AllOf(HasSubstr("Courier New"), HasSubstr("mono"))));
  EXPECT_EQ(digest(drawSvg(text("Courier New")).view()), mono);

  v1::ImportOptions options;
  (*options.mutable_fonts())["House"].set_data(readFile(kDefaultFonts[2].path(false)));
  const v1::Scene supplied = svg::importSvg(svgOf(text("house, serif")), options);
  EXPECT_THAT(supplied.warnings(), testing::IsEmpty());
  EXPECT_EQ(digest(drawOnCpu(supplied).view()), mono);
}

TEST(SvgLimits, CyclesAreRefused) {
  for (
      const char* body : {
          R"(<use id="a" href="#a"/>)",
          R"(<g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g>)",
          R"-(<linearGradient id="a" href="#b"/><radialGradient id="b" href="#a"/><circle r="9" fill="url(#a)"/>)-",
          R"-(<pattern id="a" width="1" height="1"><circle r="9" fill="url(#a)"/></pattern><circle r="9" fill="url(#a)"/>)-",
          R"-(<clipPath id="a" clip-path="url(#a)"><circle r="9"/></clipPath><circle r="9" clip-path="url(#a)"/>)-",
          R"-(<mask id="a"><circle r="9" mask="url(#a)"/></mask><circle r="9" mask="url(#a)"/>)-",
          R"-(<g marker-end="url(#a)"><marker id="a"><path d="M0 0H1"/></marker><path d="M0 0H1"/></g>)-",
      }) {
    EXPECT_THAT(importing(svgOf(body)), FailsWith(ErrorCode::BadInput, "cycle")) << body;
  }
}

TEST(SvgLimits, VastDocumentsAreRefused) {
  std::string uses = "<defs><g id='g0'/>";
  std::string entities = "<!DOCTYPE svg [<!ENTITY e0 '" + std::string(1000, ' ') + "'>";
  std::string filter = "<filter id='f'><feOffset/>";
  std::string variables = "<style>svg{fill:var(--v30);--v0:" + std::string(1000, 'a');
  for (int i = 1; i <= 30; ++i) {
    variables += fmt::format(";--v{}:{}", i, repeated(fmt::format("var(--v{})", i - 1), 10));
    uses += fmt::format("<g id='g{}'>{}</g>", i, repeated(fmt::format("<use href='#g{}'/>", i - 1), 10));
    entities += fmt::format("<!ENTITY e{} '{}'>", i, repeated(fmt::format("&e{};", i - 1), 10));
    filter += "<feBlend/>";
  }
  const std::string longPath = "<path filter='url(#f)' d='M0 0" + repeated("L1 2 3 1", 2000) + "'/>";
  const std::vector<std::pair<std::string, std::string>> cases{
      {svgOf(uses + "</defs><use href='#g30'/>"), "repeats"},
      {svgOf(filter + "</filter>" + longPath), "repeats"},
      {entities + "]>" + svgOf("&e30;"), "expands past the limit"},
      {svgOf(variables + "}</style>"), "variables expand past the limit"},
      {gzipped(std::string(1 << 20, ' '), 129), "128 MiB"},
      {svgOf(repeated("<g>", 300) + repeated("</g>", 300)), "nest past the limit of 256"},
      {svgOf(repeated("<g opacity='.9'><circle r='9'/>", 30) + repeated("</g>", 30)),
       "nest past the limit of 23"},
      {svgOf(repeated(repeated("<g/>", 1000), 4001)), "2000000 elements"},
      {svgOf("<style>a" + repeated(" *", 40) + "{fill:red}</style>" + repeated("<g>", 80) +
             repeated("</g>", 80)),
       "style sheets"},
  };
  for (const auto& [document, words] : cases)
    EXPECT_THAT(importing(document), FailsWith(ErrorCode::OverLimit, words)) << words;
}

}  // namespace
}  // namespace karat::test
