// The summary at the end of a check. The verdict and the next commands come last, where the eye lands.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "kernel/base/printable.h"
#include "oracle/report/reports.h"
#include "oracle/report/wording.h"

namespace karat {
namespace {

// Select Graphic Rendition parameters.
constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";

std::string_view styleOf(v1::CaseResult::Status status) {
  const bool mild = status == v1::CaseResult::MISSING_GOLDEN || status == v1::CaseResult::VANISHED ||
                    status == v1::CaseResult::PASSED;
  return mild ? kYellow : kRed;
}

const std::string& mostTellingPicture(const v1::CaseResult& result) {
  if (!result.diff_picture().empty()) return result.diff_picture();
  return result.actual_picture().empty() ? result.expected_picture() : result.actual_picture();
}

}  // namespace

TerminalColour colourOfStandardOutput() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  const bool wanted = (!refusal || !*refusal) && terminal && std::string_view(terminal) != "dumb";
  return wanted && isatty(STDOUT_FILENO) ? TerminalColour::On : TerminalColour::Off;
}

std::string terminalSummary(const v1::RunResult& result, const std::filesystem::path& out,
                            TerminalColour colour) {
  const auto styled = [&](std::string_view style, std::string_view text) {
    return colour == TerminalColour::On ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  };
  const auto inFolder = [&](std::string_view file) { return printable((out / file).native()); };

  constexpr size_t kMostFindings = 20;
  const Findings findings = findingsOf(result, kMostFindings);
  std::string text;
  for (const auto& [each, places, lines] : findings.listed) {
    text += fmt::format("{} {}{}\n",
                        styled(styleOf(each->status()), fmt::format("{}:", statusName(each->status()))),
                        styled(kBold, printable(each->name())), places.empty() ? "" : " [" + places + "]");
    for (const std::string& line : lines) text += fmt::format("    {}\n", line);
    if (const std::string& picture = mostTellingPicture(*each); !picture.empty()) {
      text += fmt::format("    {}\n", styled(kFaint, inFolder(picture)));
    }
  }
  if (findings.unlistedResults > 0)
    text += fmt::format("and {} more, in the report\n", findings.unlistedResults);
  if (!text.empty()) text += '\n';

  const std::optional<std::string> problem = problemWithRun(result);
  text += fmt::format("{}  {}{} in {:.2f} s\n", result.pass() ? styled(kGreen, "PASS") : styled(kRed, "FAIL"),
                      problem ? *problem + ": " : "", tallyOf(result), result.duration_ms() / 1000);
  if (!result.pass()) text += fmt::format("Report: {}\n", inFolder(kHtmlReportFile));
  for (const auto& [purpose, command] : nextSteps(result, out)) {
    text += fmt::format("To {}: {}\n", purpose, styled(kBold, command));
  }
  return text;
}

}  // namespace karat
