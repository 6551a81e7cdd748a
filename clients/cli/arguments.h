// How a command declares its arguments. CLI11 does the parsing, but it is slow to compile, so only
// arguments.cpp includes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/message/text_value.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace karat::cli {

class Option {
 public:
  explicit Option(CLI::Option& option) : option_(&option) {}

  Option required() const;
  Option excludes(Option other) const;

 private:
  CLI::Option* option_;
};

// `names` is as in "-o,--output"; one without a dash, such as "SCENE", is positional. `valueName` is what the
// help shows after a flag, as in "WxH"; leave it empty for a positional.
class Arguments {
 public:
  using Setter = std::function<void(const std::string& text)>;

  explicit Arguments(CLI::App& command) : command_(&command) {}

  Option flag(const std::string& names, bool& value, const std::string& help);

  // An Error from `set` is reported with the option's name.
  Option custom(const std::string& names, const std::string& valueName, Setter set, const std::string& help);
  // `set` is called for each occurrence, or for each remaining positional.
  Option repeated(const std::string& names, const std::string& valueName, Setter set,
                  const std::string& help);

  // For any type that parseValue takes.
  template <typename T>
  Option option(const std::string& names, const std::string& valueName, T& value, const std::string& help) {
    return custom(
        names, valueName, [&value](const std::string& text) { parseValue(text, value); }, help);
  }

  template <typename T>
  Option option(const std::string& names, const std::string& valueName, std::vector<T>& values,
                const std::string& help) {
    return repeated(
        names, valueName, [&values](const std::string& text) { parseValue(text, values.emplace_back()); },
        help);
  }

 private:
  CLI::Option* add(const std::string& names, const std::string& valueName, Setter set,
                   const std::string& help);

  CLI::App* command_;
};

// The whole command line: a program with subcommands.
class CommandLine {
 public:
  CommandLine(const std::string& description, const std::string& version, const std::string& footer);
  ~CommandLine();

  Arguments addCommand(const std::string& name, const std::string& summary);

  // Calls the setters, and returns the chosen command's name; or nothing, after printing the help or the
  // version. Bad usage is a BadInput error.
  std::optional<std::string> parse(int argc, const char* const* argv);

 private:
  std::unique_ptr<CLI::App> program_;
};

}  // namespace karat::cli
