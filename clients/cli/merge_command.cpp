#include "clients/cli/merge_command.h"

#include "clients/cli/check_command.h"
#include "oracle/matrix/merge.h"

namespace karat::cli {
namespace {

class MergeCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("SHARD", "", shards_, "The output folder of each shard, from every platform").required();
    arguments.option("--out", "DIR", out_, "Where the merged result goes; the default is karat-out");
  }

  ExitCode run(const SharedOptions& shared) override { return conclude(merge(shards_, out_), shared); }

 private:
  std::vector<std::filesystem::path> shards_;
  std::filesystem::path out_ = kDefaultOutputFolder;
};

}  // namespace

std::unique_ptr<Command> makeMergeCommand() { return std::make_unique<MergeCommand>(); }

}  // namespace karat::cli
