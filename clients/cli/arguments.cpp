#include "clients/cli/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "clients/cli/terminal.h"

namespace karat::cli {
namespace {

CLI::Option* addOption(CLI::App& command, const std::string& names, const std::string& valueName,
                       const Arguments::Setter& set, const std::string& help) {
  const auto setEach = [longName = names.substr(names.rfind(',') + 1), set](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) set(text);
    } catch (const Error& error) {
      throw error.within(longName);
    }
    return true;
  };
  return command.add_option(names, CLI::callback_t(setEach), help)->type_name(valueName);
}

}  // namespace

void Option::required() const { (option_ ? option_ : declare_())->required(); }

void Option::excludes(const Option& other) const {
  if (option_ && other.option_) option_->excludes(other.option_);
}

bool Arguments::mayBeGiven(std::string_view names) const {
  const bool hasOneLongName = names.starts_with("--") && names.find(',') == std::string_view::npos;
  return !hasOneLongName || std::ranges::any_of(words_, [&](std::string_view word) {
    return word.starts_with(names) || word.starts_with("--help") || word.starts_with("-h");
  });
}

Option Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  return {[command = command_, names, &value, help] { return command->add_flag(names, value, help); },
          mayBeGiven(names)};
}

Option Arguments::custom(const std::string& names, const std::string& valueName, Setter set,
                         const std::string& help) {
  return {[=, command = command_, set = std::move(set)] {
            return addOption(*command, names, valueName, set, help);
          },
          mayBeGiven(names)};
}

Option Arguments::repeated(const std::string& names, const std::string& valueName, Setter set,
                           const std::string& help) {
  const auto declare = [=, command = command_, set = std::move(set)] {
    CLI::Option* option = addOption(*command, names, valueName, set, help)->take_all();
    return option->get_positional() ? option->expected(1, -1)->allow_extra_args() : option;
  };
  return {declare, mayBeGiven(names)};
}

CommandLine::CommandLine(Words words, const std::string& description, const std::string& version,
                         const std::string& footer)
    : words_(words), program_(std::make_unique<CLI::App>(description, "karat")) {
  program_->set_version_flag("--version", version, "Print the version");
  program_->require_subcommand(0, 1);
  program_->footer(footer);
  program_->get_formatter()->column_width(34);
}

CommandLine::~CommandLine() = default;

Arguments CommandLine::addCommand(const std::string& name, const std::string& summary) {
  return {*program_->add_subcommand(name, summary), words_};
}

std::optional<std::string> CommandLine::parse() {
  const auto failWithHint = [&](std::string_view problem) {
    const std::vector<CLI::App*> chosen = program_->get_subcommands();
    fail(ErrorCode::BadInput, "{}; see karat {}--help", problem,
         chosen.empty() ? "" : chosen.front()->get_name() + " ");
  };
  try {
    program_->parse(static_cast<int>(words_.size()), words_.data());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program_->exit(request, text);
    printVerbatim(text.str());
    return std::nullopt;
  } catch (const CLI::ExtrasError&) {
    // CLI11's own message lists them backwards.
    const std::vector<std::string> extras = program_->remaining(true);
    if (program_->get_subcommands().empty() && !extras.front().starts_with('-'))
      failWithHint(fmt::format("\"{}\" is not a command", extras.front()));
    failWithHint(fmt::format("not expected: {}", fmt::join(extras, " ")));
  } catch (const CLI::ParseError& error) {
    failWithHint(error.what());
  }
  if (program_->get_subcommands().empty()) failWithHint("name a command");
  return program_->get_subcommands().front()->get_name();
}

}  // namespace karat::cli
