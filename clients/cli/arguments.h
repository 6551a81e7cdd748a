// How a command declares its arguments. CLI11 does the parsing, but it is slow to compile, so only
// arguments.cpp includes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/message/text_value.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace karat::cli {

using Words = std::span<const char* const>;

// CLI11 hears of an option only if it can matter, since telling it of all takes as long as drawing an icon.
class Option {
 public:
  Option(std::function<CLI::Option*()> declare, bool matters)
      : declare_(std::move(declare)), option_(matters ? declare_() : nullptr) {}

  void required() const;
  void excludes(const Option& other) const;

 private:
  std::function<CLI::Option*()> declare_;
  CLI::Option* option_;
};

// `names` is as in "-o,--output"; one without a dash, such as "SCENE", is positional. `valueName` is what the
// help shows after a flag, as in "WxH"; leave it empty for a positional.
class Arguments {
 public:
  using Setter = std::function<void(const std::string& text)>;

  Arguments(CLI::App& command, Words words) : command_(&command), words_(words) {}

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
  bool mayBeGiven(std::string_view names) const;

  CLI::App* command_;
  Words words_;
};

// The whole command line: a program with subcommands.
class CommandLine {
 public:
  CommandLine(Words words, const std::string& description, const std::string& version,
              const std::string& footer);
  ~CommandLine();

  Arguments addCommand(const std::string& name, const std::string& summary);

  // Calls the setters, and returns the chosen command's name; or nothing, after printing the help or the
  // version. Bad usage is a BadInput error.
  std::optional<std::string> parse();

 private:
  Words words_;  // the first is the program's name
  std::unique_ptr<CLI::App> program_;
};

}  // namespace karat::cli
