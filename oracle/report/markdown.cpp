// Markdown for a pull request. Users' text goes only into code, where no site makes links or mentions of it.
#include <fmt/format.h>

#include <algorithm>

#include "kernel/base/printable.h"
#include "oracle/report/formats.h"
#include "oracle/report/wording.h"

namespace karat {
namespace {

// GitHub takes 65,536 characters in a comment. The rest is room for the heading and the commands.
constexpr size_t kMostBytesOfFindings = 40'000;
constexpr size_t kMostMarkdownFindings = 50;

// More backticks than any run of them in the text, so that the text cannot close its code.
std::string fenceFor(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return fmt::format("{:`<{}}", "", least);
}

std::string codeSpan(std::string_view text) {
  const std::string fence = fenceFor(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.empty() ? " " : "", text);
}

std::string codeBlock(const std::vector<std::string>& lines, std::string_view indent,
                      std::string_view language) {
  std::string body;
  for (const std::string& line : lines) body += fmt::format("{}{}\n", indent, line);
  return fmt::format("{0}{1}{2}\n{3}{0}{1}\n", indent, fenceFor(body, 3), language, body);
}

std::string markdownFinding(const Finding& finding) {
  return fmt::format("- **{}** {}{}\n{}", statusName(finding.result->status()),
                     codeSpan(printable(finding.result->name())),
                     finding.places.empty() ? "" : " (" + codeSpan(finding.places) + ")",
                     finding.lines.empty() ? "" : codeBlock(finding.lines, "  ", "text"));
}

}  // namespace

std::string markdownReport(const v1::RunResult& result, const std::filesystem::path& out) {
  std::string text =
      fmt::format("### {} Karat: {}\n\n{}, in {:.2f} s.\n", result.pass() ? "\u2705" : "\u274C",
                  tallyOf(result), codeSpan(printable(result.input())), result.duration_ms() / 1000);
  if (const std::optional<std::string> problem = problemWithRun(result))
    text += fmt::format("\n**Failed:** {}.\n", *problem);

  std::string list;
  size_t unlisted = 0;
  for (size_t most = kMostMarkdownFindings;; most /= 2) {
    const Findings findings = findingsOf(result, most);
    list.clear();
    for (const Finding& finding : findings.listed) list += markdownFinding(finding);
    unlisted = findings.unlistedResults;
    if (list.size() <= kMostBytesOfFindings) break;
  }
  if (unlisted > 0) list += fmt::format("- and {} more, in the HTML report\n", unlisted);
  if (!list.empty()) text += "\n" + list;

  std::vector<std::string> commands;
  for (const auto& [purpose, command] : nextSteps(result, out)) {
    commands.push_back(fmt::format("# To {}", purpose));
    commands.push_back(command);
  }
  if (commands.empty()) return text;
  return text + "\nWith this run's output folder in your checkout:\n\n" + codeBlock(commands, "", "sh");
}

}  // namespace karat
