// .pix, .ssf and the sample files. KARAT_TEST_SEEDS sets how many damaged files are tried.
#include <zlib.h>

#include <fstream>

#include "kernel/base/file.h"
#include "kernel/cells/cell_files.h"
#include "kernel/cells/symbol_map.h"
#include "kernel/import/import.h"
#include "tests/kernel/cells/grids.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

using namespace std::string_literals;

std::string gzipMember(std::string bytes) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string member(deflateBound(&stream, bytes.size()) + 32, 0);
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = member.size();
  deflate(&stream, Z_FINISH);
  member.resize(stream.total_out);
  deflateEnd(&stream);
  return member;
}

// Of 3x2 cells.
std::string ssfOf(int texture, const std::vector<std::string>& frames) {
  std::string head = fmt::format("width=3,height=2,texture={},frame_count={}\n", texture, frames.size());
  std::string members;
  for (const std::string& frame : frames) {
    members += gzipMember(frame);
    head += fmt::format("{},", gzipMember(frame).size());
  }
  return head + '\n' + members;
}

Cell spriteCell(uint32_t block, uint32_t index, uint32_t fg, CellColour bg = {}) {
  return {Symbol::sprite(256 * block + index), CellColour::indexed(fg), bg};
}

TEST(CellSamples, HaveTheirSizesFramesAndChecksums) {
  KARAT_SKIP_WITHOUT_DATA();
  std::ifstream table(dataFolder() / "cells/expected.tsv");
  std::string name;
  std::string variant;
  std::string checksum;
  std::getline(table, name);
  int files = 0;
  for (uint32_t columns = 0, rows = 0, frames = 0, nonBlank = 0, nonSpace = 0;
       table >> name >> variant >> columns >> rows >> frames >> nonBlank >> nonSpace >> checksum; ++files) {
    SCOPED_TRACE(name);
    const v1::Scene scene = importSceneFile(dataFolder() / "cells" / name);
    EXPECT_EQ(scene.assets().empty() ? 1 : SsfFile(scene.assets().begin()->second.data()).header().frames,
              frames);
    EXPECT_EQ(scene.warnings().empty(), variant.find("broken") == std::string::npos);
    const Screen first = screenOf(scene);
    EXPECT_EQ(std::pair(first.grid.columns(), first.grid.rows()), std::pair(columns, rows));
    EXPECT_EQ(std::ranges::count_if(first.grid.cells(), [](const Cell& cell) { return !cell.blank(); }),
              nonBlank);
    EXPECT_EQ(
        std::ranges::count_if(first.grid.cells(), [](const Cell& cell) { return !cell.symbol.isSpace(); }),
        nonSpace);

    uLong sum = 0;
    const auto number = [](CellColour colour) {
      return colour.isReset() ? "-1,"s : std::to_string(colour.index()) + ',';
    };
    for (uint32_t frame = 0; frame < frames; ++frame) {
      const Screen screen = screenOf(scene, frame / 30.0);
      for (const Cell& cell : screen.grid.cells()) {
        std::string line = screen.graphemes.text(cell.symbol) + ',' + number(cell.fg) + number(cell.bg);
        line.back() = '\n';
        sum = crc32(sum, reinterpret_cast<const Bytef*>(line.data()), line.size());
      }
    }
    EXPECT_EQ(fmt::format("{:08x}", sum), checksum);
  }
  EXPECT_GT(files, 30);
}

TEST(Pix, ReadsEachFormOfCell) {
  EXPECT_EQ(readPix("width=2,height=1,texture=3\n1,2 4,5").grid.row(0)[1], spriteCell(3, 4, 5));
  const CellPicture mixed =
      readPix("chatter 12\nwidth=2,height=2,texture=255\n1,2,3 4,5,6 \n1,2,3 7,8,9,0,1,1\n");
  EXPECT_EQ(mixed.grid.row(0)[1], spriteCell(6, 4, 5));
  EXPECT_EQ(mixed.grid.row(1)[0], spriteCell(9, 7, 8, CellColour::indexed(0)));
  EXPECT_EQ(mixed.grid.row(1)[1], Cell{});
}

TEST(Pix, StartsARowWithEachFragmentAndNamesItsLine) {
  const v1::Scene scene = importScene("a.pix", "width=2,height=2,texture=1\n1,2 ERROR2!!!\n3,4\n5,6 7,8\n");
  EXPECT_EQ(screenOf(scene).at(0, 1), spriteCell(1, 3, 4));
  EXPECT_THAT(scene.warnings(),
              testing::ElementsAre(testing::StartsWith("line 2: "), testing::StartsWith("line 3: "),
                                   testing::StartsWith("line 4: lies past")));
}

TEST(CellFiles, IgnoreMarksLineEndingsAndTheCaseOfTheirNames) {
  const std::string pix = digestOf(importScene("a.pix", "width=1,height=2,texture=1\n81,2\n1,3\n"));
  EXPECT_EQ(digestOf(importScene("A.PIX", "\xef\xbb\xbfwidth=1,height=2,texture=1\r\n81,2\r\n1,3\r\n")), pix);
  EXPECT_EQ(digestOf(importScene("stdin", "width=1,height=2,texture=1\n81,2\n1,3")), pix);
  const std::string text = digestOf(importScene("a.ans", "\x1b[31mab\nc\n"));
  for (const char* name : {"a.ESC", "a.Txt", "stdin"})
    EXPECT_EQ(digestOf(importScene(name, "\xef\xbb\xbf\x1b[31mab\r\nc\r\n")), text) << name;
}

TEST(Ssf, ReadsEveryMode) {
  const auto first = [](int texture, const std::string& frame) {
    return screenOf(importScene("a.ssf", ssfOf(texture, {frame})));
  };
  EXPECT_EQ(first(7, "\1\2\3\4\5").at(1, 0), spriteCell(7, 3, 4));
  EXPECT_EQ(first(7, "\1\2\3\4\5").at(2, 0), Cell{});
  EXPECT_EQ(first(255, "\1\2\3\4\5\6").at(1, 0), spriteCell(6, 4, 5));
  const Screen records = first(256, "\1\2中\3\4 \5\6é\7\7x");
  EXPECT_EQ(records.rows(), (Rows{"中é", "x  "}));
  EXPECT_EQ(records.at(2, 0).bg, CellColour::indexed(6));
  const Screen text = first(257, "a\x1b[38;5;9m\x1b[48;5;1mbcde\x1b[0m\nf\ng");
  EXPECT_EQ(text.rows(), (Rows{"abc", "f  "}));
  EXPECT_EQ(text.at(1, 0).fg, CellColour::indexed(9));
}

TEST(Ssf, FollowsTheTime) {
  v1::ImportOptions options;
  options.set_frame_rate(10);
  const v1::Scene scene = importScene("a.ssf", ssfOf(257, {"a", "b", "c"}), options);
  for (const auto& [time, row] :
       {std::pair{0.0, "a  "}, {0.19, "b  "}, {0.2, "c  "}, {0.3, "a  "}, {-0.1, "c  "}})
    EXPECT_EQ(screenOf(scene, time).rows()[0], row) << time;
}

TEST(CellFiles, SayWhatIsWrong) {
  const std::string ssf = ssfOf(1, {"\1\2", "\3\4"});
  const std::string header = ssf.substr(0, ssf.find('\n') + 1);
  std::string spoilt = ssf;
  spoilt[spoilt.size() - 6] ^= 1;
  const std::vector<std::array<std::string, 3>> cases{
      {"a.pix", "1,2\n", "a.pix: no line is a header"},
      {"a.pix", "width=70000,height=1,texture=1\n", "line 1: width must be from 1 to 65535"},
      {"a.pix", "width=1,height=1,texture=255\n1,256,1\n",
       "line 2: the foreground of cell 1 is out of range"},
      {"a.pix", "width=1,height=1,texture=1\n99999999999999999999,1\n", "line 2: the index of cell 1"},
      {"a.pix", "width=1,height=1,texture=1\n\xff\n", "line 2: is not UTF-8"},
      {"a.ssf", header + "22,22\n" + std::string(44, 'x'), "line 2: has 1 of the 2 frame lengths"},
      {"a.ssf", ssf.substr(0, ssf.size() - 1), "the length of frame 1 runs past the end"},
      {"a.ssf", spoilt, "frame 1: its gzip data is damaged"},
      {"a.ssf", ssfOf(1, {"", std::string(13, 'x')}), "frame 1: its gzip data expands past the 3x2 cells"},
      {"a.ssf", ssfOf(257, {std::string(1 << 20, 'x')}), "expands past"},
      {"a.ssf", ssfOf(256, {"\1\2\xff"}), "the character of cell 1 is not UTF-8"},
      {"a.ans", "\n\x1b[38;5;256m", "line 2: a colour is out of range"}};
  for (const auto& row : cases)
    EXPECT_THAT([&] { importScene(row[0], row[1]); }, FailsWith(ErrorCode::BadInput, row[2]));
  EXPECT_THAT([] { importScene("a.pix", "width=65535,height=65535,texture=1\n"); },
              FailsWith(ErrorCode::OverLimit, "cells"));
}

std::string damagedCellFile(std::string bytes, Dice& dice) {
  for (uint32_t left = 1 + dice.below(8); left > 0; --left) {
    const size_t at = dice.below(bytes.size() + 1);
    const uint32_t way = dice.below(6);
    if (way == 0) bytes.insert(at, 1, static_cast<char>(dice.word()));
    if (way == 1) bytes.erase(at, dice.below(6));
    if (way == 2) bytes.insert(dice.below(bytes.size() + 1), bytes.substr(at, dice.below(20)));
    if (way == 3)
      bytes.insert(at, dice.pick({"0", "9", "255", "4294967296", ",", ";", ":", "\n", "\r", "\t", "\b", "中",
                                  "\u0301"}));
    if (way == 4)
      bytes.insert(at, fmt::format("\x1b{}{}", dice.pick({"", "", "#", "(", " "}),
                                   static_cast<char>('0' + dice.below(79))));
    if (way == 5) {
      bytes.insert(at, fmt::format("\x1b[{}{};{}{}", dice.pick({"", "", "?"}),
                                   dice.pick({0, 1, 2, 3, 4, 6, 7, 69, 1049, 99999}),
                                   dice.pick({0, 1, 2, 5, 300}), static_cast<char>('@' + dice.below(63))));
    }
  }
  return bytes;
}

TEST(CellFiles, AreReadOrRefusedHoweverDamaged) {
  const std::string ansi =
      "\x1b[1;31mred\x1b[0m "
      "中🙂\r\n\x1b[?69h\x1b[2;4s\x1b[2;3r\x1b[48:2::1:2:3mtab\there\x1b[2;2H\x1b[K\x1b(0lqk\n\n";
  const std::string map = R"({"version": 2, "layer_size": 64, "layer_count": 1, "layer_files": ["a.png"],
      "symbols": {"a": [1, 2, 0, 0, 0, 8, 16, 0, 8, 0, 4, 8, 0, 12, 0, 2, 4]}})";
  const char* const given = std::getenv("KARAT_TEST_SEEDS");
  const uint64_t seeds = given ? std::stoull(given) : 3000;
  uint64_t accepted = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Dice dice(seed);
    v1::ImportOptions options;
    options.set_columns(dice.pick({0, 1, 2, 7, 20}));
    options.set_rows(dice.pick({0, 1, 2, 5}));
    try {
      const uint32_t kind = dice.below(8);
      if (kind == 0) readSymbolMap(damagedCellFile(map, dice));
      if (kind == 1)
        screenOf(importScene(
            "a.pix", damagedCellFile("width=2,height=2,texture=255\n1,2,3 4,5,6\n1,2,3,4 5,6,7,8\n", dice),
            options));
      if (kind == 2)
        screenOf(importScene("a.ssf", damagedCellFile(ssfOf(255, {"abcdef", "ghi"}), dice), options));
      if (kind == 3)
        screenOf(importScene(
            "a.ssf", ssfOf(dice.pick({1, 255, 256, 257}), {damagedCellFile("\1\2a\3\4中", dice)}), options));
      if (kind >= 4) screenOf(importScene("a.ans", damagedCellFile(ansi, dice), options));
      ++accepted;
    } catch (const Error& error) {
      ASSERT_THAT(error.code(), testing::AnyOf(ErrorCode::BadInput, ErrorCode::OverLimit))
          << seed << error.what();
    }
  }
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(seeds / 4), testing::Lt(seeds * 9 / 10)));
}

}  // namespace
}  // namespace karat::test
