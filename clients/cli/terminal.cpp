#include "clients/cli/terminal.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "kernel/base/error.h"
#include "kernel/base/printable.h"
#include "kernel/message/write.h"

namespace karat::cli {

void printVerbatim(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail(ErrorCode::Fault, "cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

void printEscapedLine(std::string_view line) { printVerbatim(printable(line) + '\n'); }

void printJson(const google::protobuf::Message& message) { printVerbatim(toJson(message)); }

void printDiagnostic(std::string_view message) {
  std::fputs(fmt::format("karat: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace karat::cli
