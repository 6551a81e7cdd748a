// Puts the reports into a run's output folder.
#include "oracle/report/reports.h"

#include "oracle/report/formats.h"
#include "oracle/report/page.h"

namespace karat {

void writeReports(const v1::RunResult& result, OutputFolder& folder) {
  folder.write(std::string(kJunitReportFile), junitXml(result, folder.path()));
  folder.write(std::string(kMarkdownReportFile), markdownReport(result, folder.path()));
  writeOfflinePage(result, folder);
}

}  // namespace karat
