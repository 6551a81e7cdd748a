// JUnit XML, in the form that Jenkins, GitLab and GitHub's test reporters share.
#include <fmt/format.h>

#include "kernel/base/printable.h"
#include "oracle/report/formats.h"
#include "oracle/report/wording.h"

namespace karat {
namespace {

// For an attribute or for content. printable() has taken out all that XML forbids, but for two characters.
std::string xmlText(std::string_view text) {
  std::string xml;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {
      xml += "\uFFFD";
      at += 2;
    } else if (rest[0] == '<' || rest[0] == '>' || rest[0] == '&' || rest[0] == '"') {
      xml += fmt::format("&#{};", static_cast<int>(rest[0]));
    } else {
      xml += rest[0];
    }
  }
  return xml;
}

std::string junitVerdict(const v1::CaseResult& result, const std::filesystem::path& out) {
  const std::vector<std::string> lines = explain(result);
  const std::string_view status = statusName(result.status());
  std::string xml = fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                                result.status() == v1::CaseResult::ERROR ? "error" : "failure", status,
                                xmlText(lines.empty() ? status : std::string_view(lines[0])),
                                xmlText(fmt::format("{}", fmt::join(lines, "\n"))));
  // Jenkins and GitLab show these beside the failure. GitLab takes only the first.
  std::string attachments;
  for (const std::string* picture :
       {&result.diff_picture(), &result.actual_picture(), &result.expected_picture()}) {
    if (!picture->empty())
      attachments += fmt::format("[[ATTACHMENT|{}]]\n", printable((out / *picture).native()));
  }
  if (!attachments.empty()) xml += fmt::format("      <system-out>{}</system-out>\n", xmlText(attachments));
  return xml;
}

}  // namespace

std::string junitXml(const v1::RunResult& result, const std::filesystem::path& out) {
  const std::string suite = xmlText(printable(result.input()));
  const ResultLabels labels(result);
  std::string cases;
  size_t tests = 0, failures = 0, errors = 0;
  const auto addCase = [&](std::string_view name, double milliseconds, const std::string& body) {
    ++tests;
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.4f}")", suite, xmlText(name),
                         milliseconds / 1000);
    cases += body.empty() ? "/>\n" : ">\n" + body + "    </testcase>\n";
  };
  if (const std::optional<std::string> problem = problemWithRun(result)) {
    ++errors;
    addCase("(the run)", 0, fmt::format("      <error type=\"error\" message=\"{}\"/>\n", xmlText(*problem)));
  }
  for (const v1::CaseResult& each : result.cases()) {
    const bool passed = each.status() == v1::CaseResult::PASSED;
    if (!passed) ++(each.status() == v1::CaseResult::ERROR ? errors : failures);
    addCase(labels.title(each), each.duration_ms(), passed ? "" : junitVerdict(each, out));
  }

  const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests,
                                         failures, errors, result.duration_ms() / 1000);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"karat\" {0}>\n"
      "  <testsuite name=\"{1}\" {0} skipped=\"0\">\n{2}  </testsuite>\n"
      "</testsuites>\n",
      counts, suite, cases);
}

}  // namespace karat
