#include "clients/cli/review_command.h"

#include "clients/cli/terminal.h"
#include "oracle/golden/output_folder.h"
#include "oracle/report/review.h"

namespace karat::cli {
namespace {

class ReviewCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--out", "DIR", out_, "The check's output folder; the default is karat-out");
    arguments.option("--goldens", "DIR", goldens_, "The folder of goldens; the default is the check's");
    arguments.option("--port", "N", port_, "The port on 127.0.0.1; the default is a free one");
  }

  ExitCode run(const SharedOptions& /*shared*/) override {
    if (port_ > UINT16_MAX)
      fail(ErrorCode::BadInput, "--port: must be at most {}, not {}", UINT16_MAX, port_);
    ReviewSite site(out_, goldens_,
                    [](const std::filesystem::path& golden) { printLine("wrote {}", golden.string()); });
    LoopbackHttpServer server(static_cast<uint16_t>(port_),
                              [&](const HttpRequest& request) { return site.answer(request); });
    printLine("Review at http://127.0.0.1:{}{}", server.port(), site.path());
    printLine("Ctrl-C ends the review.");
    server.serve();
    return ExitCode::Success;
  }

 private:
  std::filesystem::path out_ = kDefaultOutputFolder;
  std::filesystem::path goldens_;
  uint32_t port_ = 0;
};

}  // namespace

std::unique_ptr<Command> makeReviewCommand() { return std::make_unique<ReviewCommand>(); }

}  // namespace karat::cli
