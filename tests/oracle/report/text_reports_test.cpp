// The terminal summary, JUnit XML, Markdown and nornir rows. XML and JSON are read back by other parsers.
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <cstdio>
#include <cstdlib>
#include <pugixml.hpp>
#include <sstream>
#include <thread>

#include "kernel/base/file.h"
#include "kernel/message/read.h"
#include "oracle/report/formats.h"
#include "oracle/report/reports.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

using testing::HasSubstr;
using testing::Not;

v1::RunResult runWith(const std::string& cases, bool pass = false) {
  v1::RunResult run;
  readJson(
      fmt::format(R"({{"pass": {}, "finished": true, "input": "ui", "durationMs": 1250, "cases": [{}]}})",
                  pass, cases),
      run);
  return run;
}

v1::RunResult mixedRun() {
  const auto map = [](const char* lane, const char* outcome) {
    return fmt::format(R"({{"name": "map@dark", "status": "DIFFERENT", "lane": "{}", "laneOutcome": "{}",
        "digest": "d1", "durationMs": 4, "messages": ["412 pixels differ."], "diffPicture": "pictures/diff/map.png",
        "comparison": {{"regionCount": 3, "regions": [{{"x": 10, "y": 20, "width": 30, "height": 40, "pixels": 400}}]}},
        "blame": [{{"items": [{{"layer": 1, "item": 2, "layerName": "roads", "kind": "lines"}}]}}]}})",
                       lane, outcome);
  };
  return runWith(R"({"name": "badge", "status": "PASSED", "laneOutcome": "GPU_RENDER", "durationMs": 1.5},
                    {"name": "home", "status": "MISSING_GOLDEN", "messages": ["There is no golden."]},)" +
                 map("CPU", "CPU_RENDER") + "," + map("GPU", "GPU_RENDER_CPU_FALLBACK") +
                 R"(, {"name": "torn", "status": "ERROR", "messages": ["torn.png: truncated"]})");
}

v1::RunResult runNamed(const std::string& text) {
  v1::RunResult run = runWith(R"({"status": "DIFFERENT"})");
  run.set_input(text);
  run.mutable_cases(0)->set_name(text);
  run.mutable_cases(0)->add_messages(text);
  run.mutable_cases(0)->set_diff_picture(text);
  return run;
}

v1::RunResult manyFailures(int count, size_t messageLength) {
  v1::RunResult run = runWith("");
  for (int i = 0; i < count; ++i) {
    v1::CaseResult& each = *run.add_cases();
    each.set_name(std::to_string(i));
    each.set_status(v1::CaseResult::DIFFERENT);
    each.add_messages(std::string(messageLength, 'm'));
  }
  return run;
}

TEST(TerminalSummary, SaysWhatChangedWhereAndHowToApproveIt) {
  EXPECT_EQ(terminalSummary(mixedRun(), "my out"), R"(error: torn
    torn.png: truncated
different: map@dark [cpu, gpu]
    412 pixels differ.
    400 px in 30x40 at (10, 20): layers[1].items[2] (lines in "roads")
    and 2 smaller regions
    my out/pictures/diff/map.png
missing golden: home
    There is no golden.

FAIL  1 error, 2 different, 1 missing golden, 1 passed in 1.25 s
Report: my out/report.html
To look at the pictures: karat review --out 'my out'
To approve the changes: karat approve --out 'my out' home map@dark
)");
}

TEST(TerminalSummary, IsOneLineOnAPassAndColouredOnlyOnRequest) {
  const v1::RunResult run = runWith(R"({"name": "a", "status": "PASSED"})", true);
  EXPECT_EQ(terminalSummary(run, "karat-out"), "PASS  1 passed in 1.25 s\n");
  EXPECT_THAT(terminalSummary(run, "karat-out", TerminalColour::On), HasSubstr("\x1b[1;32mPASS\x1b[0m"));
}

TEST(TerminalSummary, OffersOnlyApprovalsThatWouldBeTaken) {
  const std::string summary = terminalSummary(runWith(R"(
      {"name": "empty", "status": "MISSING_GOLDEN", "blank": true},
      {"name": "gone", "status": "VANISHED", "golden": {"prunable": true}},
      {"name": "spiky", "status": "FAILED_EXPECTATION"},
      {"name": "split", "status": "DIFFERENT", "lane": "CPU", "digest": "1"},
      {"name": "split", "status": "DIFFERENT", "lane": "GPU", "digest": "2"})"),
                                              "karat-out");
  EXPECT_THAT(summary, HasSubstr("split [cpu]\ndifferent: split [gpu]"));
  EXPECT_THAT(summary, testing::EndsWith("karat review\n"
                                         "To approve blank pictures: karat approve --allow-blank empty\n"
                                         "To delete vanished goldens: karat approve --prune\n"));
}

TEST(TerminalSummary, ListsFaultsThatAPassingCaseMissed) {
  const v1::RunResult run = runWith(R"({"name": "loose", "status": "PASSED", "faults": [
      {"outcome": "CAUGHT", "description": "a blank frame"}, {"outcome": "MISSED", "description": "a 1 px shift"}]})",
                                    true);
  EXPECT_THAT(terminalSummary(run, "o"),
              HasSubstr("passed: loose\n    would still pass with: a 1 px shift\n"));
}

TEST(TerminalSummary, StaysShortForThousandsOfFailures) {
  const std::string summary = terminalSummary(manyFailures(5000, 20), "karat-out");
  EXPECT_LT(std::ranges::count(summary, '\n'), 100);
  EXPECT_THAT(summary, HasSubstr("and 4980 more"));
  EXPECT_THAT(summary, HasSubstr("karat approve --all\n"));
}

TEST(TerminalSummary, OneSceneOnManyAxesLeavesRoomForOthers) {
  v1::RunResult run = manyFailures(60, 20);
  for (int i = 0; i < 59; ++i) run.mutable_cases(i)->set_base_name("map");
  const std::string summary = terminalSummary(run, "karat-out");
  EXPECT_THAT(summary, HasSubstr("different: 59\n"));
  EXPECT_THAT(summary, HasSubstr("and 57 more"));
}

TEST(TerminalSummary, ItsCommandHandsAShellTheExactName) {
  const ScratchFolder scratch;
  for (const std::string name : {"it's $HOME `id` *", "-rf", "a\x1b[2J\n'\\n\"b", "caf\u00e9 \u202e"}) {
    const std::string summary = terminalSummary(runNamed(name), "karat-out");
    EXPECT_EQ(summary.find('\x1b'), std::string::npos);
    const std::string command = summary.substr(summary.rfind("karat approve"));
    writeFile(scratch / "run",
              "cd \"${0%/*}\"; LC_ALL=C.UTF-8; karat() { printf '%s|' \"$@\" >words; }\n" + command);
    ASSERT_EQ(std::system(fmt::format("bash '{}'", (scratch / "run").string()).c_str()), 0);
    EXPECT_EQ(readFile(scratch / "words"), fmt::format("approve|{}{}|", name[0] == '-' ? "--|" : "", name));
  }
}

std::string query(const std::string& xml, const char* path) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(xml.c_str())) << xml;
  return pugi::xpath_query(path).evaluate_string(document);
}

TEST(JunitXml, HasATestForEachResult) {
  const std::string xml = junitXml(mixedRun(), "out");
  EXPECT_EQ(query(xml, "concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)"), "531");
  EXPECT_EQ(query(xml, "concat(count(//testcase), count(//failure), count(//error))"), "531");
  EXPECT_EQ(query(xml, "//testcase[@name='badge' and not(*)]/@time"), "0.0015");
  EXPECT_EQ(query(xml, "//testcase[@name='map@dark [gpu]']/failure/@message"), "412 pixels differ.");
  EXPECT_THAT(query(xml, "//testcase[@name='map@dark [cpu]']/failure"), HasSubstr("in \"roads\""));
  EXPECT_EQ(query(xml, "//system-out"), "[[ATTACHMENT|out/pictures/diff/map.png]]\n");
}

TEST(JunitXml, NamesStayText) {
  const std::string xml = junitXml(runNamed("\"/><x>&amp;]]>\x01\xff\uFFFF"), "");
  const std::string expected = "\"/><x>&amp;]]>\\x01\\xff\uFFFD";
  for (const char* path : {"//testcase/@name", "//testsuite/@name", "//failure/@message", "//failure"}) {
    EXPECT_EQ(query(xml, path), expected) << path;
  }
}

TEST(Markdown, ListsFailuresAndCommands) {
  const std::string markdown = markdownReport(mixedRun(), "karat-out");
  EXPECT_THAT(markdown,
              testing::StartsWith("### \u274C Karat: 1 error, 2 different, 1 missing golden, 1 passed\n"));
  EXPECT_THAT(markdown,
              HasSubstr("- **different** `map@dark` (`cpu, gpu`)\n  ```text\n  412 pixels differ.\n"));
  EXPECT_THAT(markdown, HasSubstr("\nkarat approve home map@dark\n```\n"));
  EXPECT_THAT(markdown, Not(HasSubstr("badge")));
}

TEST(Markdown, NamesCannotLeaveTheirCode) {
  const std::string markdown = markdownReport(runNamed("```\n# @all <img>`"), "karat-out");
  EXPECT_THAT(markdown, HasSubstr("- **different** ```` ```\\x0a# @all <img>` ````\n"
                                  "  ````text\n  ```\\x0a# @all <img>`\n  ````\n"));
}

TEST(Markdown, FitsInAPullRequestComment) {
  for (const size_t messageLength : {20, 3000, 100'000}) {
    const std::string markdown = markdownReport(manyFailures(200, messageLength), "karat-out");
    EXPECT_LT(markdown.size(), 65'536U);
    EXPECT_THAT(markdown, HasSubstr("more, in the HTML report"));
  }
}

google::protobuf::ListValue rowsOf(const std::string& line) {
  google::protobuf::ListValue rows;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(line, &rows).ok()) << line;
  return rows;
}

TEST(Nornir, HasARowForEachResultAndEachLaneOutcome) {
  const std::string line = nornirRows(mixedRun(), "a \"repo\"");
  EXPECT_EQ(line.find('\n'), line.size() - 1);
  EXPECT_THAT(line,
              testing::StartsWith(R"([{"run_id":"","repo":"a \"repo\"","suite":"ui","test_name":"badge",)"
                                  R"("status":"pass","duration_ms":1.500,"ts_micros":0,"message":"",)"
                                  R"("aspect":"functional","metric":0},)"));
  std::vector<std::string> verdicts;
  const google::protobuf::ListValue rows = rowsOf(line);
  for (const google::protobuf::Value& row : rows.values()) {
    const auto& fields = row.struct_value().fields();
    verdicts.push_back(fmt::format("{} {} {}", fields.at("test_name").string_value(),
                                   fields.at("status").string_value(), fields.at("metric").number_value()));
  }
  EXPECT_THAT(verdicts, testing::ElementsAre("badge pass 0", "home fail 1", "map@dark [cpu] fail 1",
                                             "map@dark [gpu] fail 1", "torn fail 1", "cpu_render fail 1",
                                             "gpu_render pass 0", "gpu_render_cpu_fallback fail 1"));
}

TEST(Nornir, AppendsWholeLinesBesideOtherWriters) {
  const ScratchFolder scratch;
  const v1::RunResult run = manyFailures(300, 40);
  setenv("NORNIR_TESTMATRIX_OUT", (scratch / "rows").c_str(), 1);
  {
    std::array<std::jthread, 4> writers;
    for (std::jthread& writer : writers) writer = std::jthread([&] { appendNornirRows(run); });
  }
  std::istringstream file(readFile(scratch / "rows"));
  int lines = 0;
  for (std::string line; std::getline(file, line); ++lines) EXPECT_EQ(rowsOf(line).values_size(), 300);
  EXPECT_EQ(lines, 4);

  setenv("NORNIR_TESTMATRIX_OUT", (scratch / "no/rows").c_str(), 1);
  EXPECT_THAT([&] { appendNornirRows(run); }, FailsWith(ErrorCode::Fault, "no/rows: No such file"));
  unsetenv("NORNIR_TESTMATRIX_OUT");
  appendNornirRows(run);
}

TEST(EveryReport, FailsARunThatDidNotFinish) {
  v1::RunResult run = runWith(R"({"name": "a", "status": "PASSED"})");
  run.set_finished(false);
  EXPECT_THAT(terminalSummary(run, "o"), HasSubstr("FAIL  the check did not finish"));
  EXPECT_THAT(markdownReport(run, "o"), HasSubstr("the check did not finish"));
  EXPECT_EQ(query(junitXml(run, "o"), "//testsuite[@errors=1]//error/@message"), "the check did not finish");
  EXPECT_THAT(nornirRows(run, ""), HasSubstr(R"("status":"fail")"));
}

}  // namespace
}  // namespace karat::test
