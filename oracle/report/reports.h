// RunResult -> what people and CI systems read. Names and messages stay text in every form.
#pragma once

#include <filesystem>
#include <string>

#include "karat/v1/matrix.pb.h"
#include "oracle/golden/output_folder.h"

namespace karat {

inline constexpr std::string_view kHtmlReportFile = "report.html";
inline constexpr std::string_view kJunitReportFile = "junit.xml";
inline constexpr std::string_view kMarkdownReportFile = "report.md";

enum class TerminalColour { Off, On };

// What changed, where, and the commands that show and approve it. Safe to print as it is. `out` is the output
// folder as the user named it.
std::string terminalSummary(const v1::RunResult& result, const std::filesystem::path& out,
                            TerminalColour colour = TerminalColour::Off);

// On for a terminal that takes colours, unless NO_COLOR is set.
TerminalColour colourOfStandardOutput();

// The three files above, and what the HTML page needs beside it. The result's pictures must be there already.
void writeReports(const v1::RunResult& result, OutputFolder& folder);

// Appends one line, in one write, to the file that NORNIR_TESTMATRIX_OUT names; without it, does nothing.
void appendNornirRows(const v1::RunResult& result);

}  // namespace karat
