#include "clients/cli/bench_command.h"

#include "clients/cli/scene_arguments.h"
#include "clients/cli/terminal.h"

namespace karat::cli {
namespace {

class BenchCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    scene_.declare(arguments);
    arguments.option("--runs", "N", runs_,
                     "How many runs to time; by default a second's worth, and at least 5");
  }

  ExitCode run(const SharedOptions& shared) override {
    v1::BenchRequest request;
    request.set_runs(runs_);
    const v1::BenchReply reply = scene_.submit(std::move(request), shared, &Client::bench);
    if (shared.json) {
      printJson(reply);
    } else {
      printLine("median   {:.3f} ms", reply.render_ms().median());
      printLine("min      {:.3f} ms", reply.render_ms().min());
      printLine("runs     {}", reply.runs());
      printLine("frame    {}x{}, digest {}", reply.width(), reply.height(), reply.digest());
      printLine("lane     {}: {}", v1::Lane_Name(reply.lane()), reply.lane_detail());
      printLine("threads  {}, with {}", reply.threads(), reply.instruction_set());
    }
    return ExitCode::Success;
  }

 private:
  SceneArguments scene_;
  uint32_t runs_ = 0;
};

}  // namespace

std::unique_ptr<Command> makeBenchCommand() { return std::make_unique<BenchCommand>(); }

}  // namespace karat::cli
