#include "clients/cli/convert_command.h"

#include "kernel/base/file.h"
#include "kernel/base/printable.h"
#include "kernel/message/write.h"

namespace karat::cli {
namespace {

class ConvertCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("IN", "", input_, "A scene, as .json or binary .pb").required();
    arguments.option("-o,--output", "OUT", output_, "The scene to write, as .json or binary .pb").required();
  }

  ExitCode run(const SharedOptions& shared) override {
    v1::ConvertRequest request;
    request.set_name(printable(input_.string()));
    request.set_content(readFile(input_));
    writeMessageFile(output_, shared.connect()->convert(std::move(request)).scene());
    return ExitCode::Success;
  }

 private:
  std::filesystem::path input_;
  std::filesystem::path output_;
};

}  // namespace

std::unique_ptr<Command> makeConvertCommand() { return std::make_unique<ConvertCommand>(); }

}  // namespace karat::cli
