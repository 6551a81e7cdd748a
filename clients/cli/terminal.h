// All that the program prints goes through here, so that names and messages from users' files stay text.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace google::protobuf {
class Message;
}

namespace karat::cli {

// To standard output at once, unchanged: for text that is the program's own, or that printable() has been
// over. Failing to write is an Error.
void printVerbatim(std::string_view text);

// One line to standard output. Control characters in it, line breaks too, are escaped.
void printEscapedLine(std::string_view line);

template <typename... Args>
void printLine(fmt::format_string<Args...> format, Args&&... args) {
  printEscapedLine(fmt::format(format, std::forward<Args>(args)...));
}

// What --json prints: one ProtoJSON object, zero values included.
void printJson(const google::protobuf::Message& message);

// "karat: message" to standard error, escaped likewise.
void printDiagnostic(std::string_view message);

}  // namespace karat::cli
