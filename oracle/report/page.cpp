#include "oracle/report/page.h"

#include <fmt/format.h>
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/message/write.h"
#include "oracle/report/reports.h"

namespace karat {
namespace {

// Made from page/ by CMakeLists.txt.
constexpr char kPageTemplate[] =
#include "report_page.inc"
    ;

constexpr std::string_view kDataMarker = "{{data}}";

}  // namespace

std::string reportPage(const v1::RunResult& result, std::string_view members) {
  const std::string_view pageTemplate(kPageTemplate, sizeof kPageTemplate - 1);
  const size_t marker = pageTemplate.find(kDataMarker);
  std::string page(pageTemplate.substr(0, marker));
  // JSON has "<" only inside strings, where it can be escaped. Then no name can end the script element.
  for (const char c : fmt::format(R"({{{}, "run": {}}})", members, toJson(result, ZeroValues::Omit))) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }
  return page.append(pageTemplate.substr(marker + kDataMarker.size()));
}

void writeOfflinePage(const v1::RunResult& result, OutputFolder& folder) {
  std::vector<std::string> pictures;
  for (const v1::CaseResult& each : result.cases()) {
    if (!each.expected_picture().empty()) pictures.push_back(each.expected_picture());
    if (!each.actual_picture().empty()) pictures.push_back(each.actual_picture());
  }
  std::ranges::sort(pictures);
  pictures.erase(std::unique(pictures.begin(), pictures.end()), pictures.end());

  std::vector<std::string> members(pictures.size());
  parallelFor(pictures.size(), 8, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const std::string script = fmt::format("report-pixels/{}.js", i);
      std::string base64;
      google::protobuf::Base64Escape(readOutputFile(folder.path(), pictures[i]), &base64);
      folder.write(script, fmt::format("document.currentScript.dataset.png = \"{}\";\n", base64));
      members[i] = fmt::format("{}: {}", jsonString(pictures[i]), jsonString(script));
    }
  });
  folder.write(std::string(kHtmlReportFile),
               reportPage(result, fmt::format("\"pixelScripts\": {{{}}}", fmt::join(members, ",\n"))));
}

}  // namespace karat
