#include "clients/cli/review_command.h"

#include "clients/cli/stop_signals.h"
#include "clients/cli/terminal.h"
#include "clients/cli/tests_option.h"
#include "oracle/golden/output_folder.h"
#include "oracle/report/review.h"

namespace karat::cli {
namespace {

class ReviewCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    tests_.declare(arguments, arguments.option("--out", "DIR", out_,
                                               "The check's output folder; the default is karat-out"));
    arguments.option("--goldens", "DIR", goldens_, "The folder of goldens; the default is the check's");
    arguments.option("--listen", "HOST:PORT", listen_,
                     "Where to serve the page; the default is a free port on 127.0.0.1");
  }

  ExitCode run(const SharedOptions& /*shared*/) override {
    const StopSignals signals;
    ReviewSite site(tests_.outputFolder(out_, goldens_), goldens_,
                    [](const std::filesystem::path& golden) { printLine("wrote {}", golden.string()); });
    const HttpServer server({listen_}, [&](const HttpRequest& request) { return site.answer(request); });
    printLine("Review at http://{}{}", server.address().fromThisMachine(), site.path());
    printLine("Ctrl-C ends the review.");
    signals.wait();
    return ExitCode::Success;
  }

 private:
  std::filesystem::path out_ = kDefaultOutputFolder;
  std::filesystem::path goldens_;
  TestsOption tests_;
  std::string listen_ = "127.0.0.1:0";
};

}  // namespace

std::unique_ptr<Command> makeReviewCommand() { return std::make_unique<ReviewCommand>(); }

}  // namespace karat::cli
