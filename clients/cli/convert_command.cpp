#include "clients/cli/convert_command.h"

#include "clients/cli/import_flags.h"
#include "clients/cli/warnings.h"
#include "kernel/base/printable.h"
#include "kernel/import/import.h"
#include "kernel/message/write.h"

namespace karat::cli {
namespace {

class ConvertCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("IN", "", input_, kSceneFileKinds).required();
    arguments.option("-o,--output", "OUT", output_, "The scene to write, as .json or binary .pb").required();
    importFlags_.declare(arguments);
  }

  ExitCode run(const SharedOptions& shared) override {
    v1::ConvertRequest request;
    request.set_name(printable(input_.string()));
    *request.mutable_scene() = importSceneFile(input_, importFlags_.options());
    const v1::ConvertReply reply = shared.connect()->convert(std::move(request));
    writeMessageFile(output_, reply.scene());
    printWarnings(input_.string(), reply.provenance());
    return ExitCode::Success;
  }

 private:
  std::filesystem::path input_;
  std::filesystem::path output_;
  ImportFlags importFlags_;
};

}  // namespace

std::unique_ptr<Command> makeConvertCommand() { return std::make_unique<ConvertCommand>(); }

}  // namespace karat::cli
