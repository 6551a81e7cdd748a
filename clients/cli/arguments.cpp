#include "clients/cli/arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "clients/cli/terminal.h"

namespace karat::cli {

Option Option::required() const { return Option(*option_->required()); }

Option Option::excludes(Option other) const { return Option(*option_->excludes(other.option_)); }

Option Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  return Option(*command_->add_flag(names, value, help));
}

Option Arguments::custom(const std::string& names, const std::string& valueName, Setter set,
                         const std::string& help) {
  return Option(*add(names, valueName, std::move(set), help));
}

Option Arguments::repeated(const std::string& names, const std::string& valueName, Setter set,
                           const std::string& help) {
  CLI::Option* option = add(names, valueName, std::move(set), help);
  option->take_all();
  if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  return Option(*option);
}

CLI::Option* Arguments::add(const std::string& names, const std::string& valueName, Setter set,
                            const std::string& help) {
  const std::string longName = names.substr(names.rfind(',') + 1);
  const auto setEach = [longName, set = std::move(set)](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) set(text);
    } catch (const Error& error) {
      throw error.within(longName);
    }
    return true;
  };
  return command_->add_option(names, CLI::callback_t(setEach), help)->type_name(valueName);
}

CommandLine::CommandLine(const std::string& description, const std::string& version,
                         const std::string& footer)
    : program_(std::make_unique<CLI::App>(description, "karat")) {
  program_->set_version_flag("--version", version, "Print the version");
  program_->require_subcommand(0, 1);
  program_->footer(footer);
  program_->get_formatter()->column_width(34);
}

CommandLine::~CommandLine() = default;

Arguments CommandLine::addCommand(const std::string& name, const std::string& summary) {
  return Arguments(*program_->add_subcommand(name, summary));
}

std::optional<std::string> CommandLine::parse(int argc, const char* const* argv) {
  const auto failWithHint = [&](std::string_view problem) {
    const std::vector<CLI::App*> chosen = program_->get_subcommands();
    fail(ErrorCode::BadInput, "{}; see karat {}--help", problem,
         chosen.empty() ? "" : chosen.front()->get_name() + " ");
  };
  try {
    program_->parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program_->exit(request, text);
    printVerbatim(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    failWithHint(error.what());
  }
  if (program_->get_subcommands().empty()) failWithHint("name a command");
  return program_->get_subcommands().front()->get_name();
}

}  // namespace karat::cli
