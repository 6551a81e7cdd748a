// The karat program: reads the command line, runs one command, and turns its outcome into an exit code.
#include <algorithm>
#include <new>
#include <span>

#include "clients/cli/approve_command.h"
#include "clients/cli/bench_command.h"
#include "clients/cli/check_command.h"
#include "clients/cli/command.h"
#include "clients/cli/compare_command.h"
#include "clients/cli/convert_command.h"
#include "clients/cli/info_command.h"
#include "clients/cli/init_command.h"
#include "clients/cli/merge_command.h"
#include "clients/cli/network.h"
#include "clients/cli/pick_command.h"
#include "clients/cli/render_command.h"
#include "clients/cli/review_command.h"
#include "clients/cli/scan_command.h"
#include "clients/cli/start/quick_start.h"
#include "clients/cli/terminal.h"
#include "kernel/base/parallel.h"
#include "kernel/base/unfinished_files.h"

namespace karat::cli {
namespace {

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
  unsigned sharedOptions;
};

using enum SharedOptions::Which;

// In the order in which the help shows them.
const std::initializer_list<CommandEntry> kCommands = {
    {"render", "Draw a scene into a picture file", makeRenderCommand, kLane | kThreads | kServer | kJson},
    {"scan", "Say what a picture looks like, in numbers", makeScanCommand, kThreads | kServer | kJson},
    {"pick", "Say what is on top at some pixels of a scene", makePickCommand, kThreads | kServer | kJson},
    {"compare", "Say whether two pictures match", makeCompareCommand, kThreads | kServer | kJson},
    {"check", "Check scenes and pictures against their goldens", makeCheckCommand,
     kLane | kThreads | kServer | kJson | kStreams},
    {"review", "Look at a check's pictures in a browser, and approve them", makeReviewCommand, kThreads},
    {"approve", "Make a check's pictures the goldens", makeApproveCommand, kThreads | kJson},
    {"merge", "Join the outputs of a check's shards", makeMergeCommand, kJson},
    {"init", "Write a starter matrix, scene and CI job", makeInitCommand, 0},
    {"serve", "Serve gRPC and HTTP. Each option has a variable too: --tls-cert is KARAT_TLS_CERT",
     [] { return network().makeServeCommand(); }, kLane | kThreads},
    {"health", "Ask a server on this machine whether it is ready",
     [] { return network().makeHealthCommand(); }, 0},
    {"convert", "Check a scene, and write it as JSON or binary", makeConvertCommand, kThreads | kServer},
    {"bench", "Time the drawing of a scene", makeBenchCommand, kLane | kThreads | kServer | kJson},
    {"info", "Show lanes, devices, limits and versions", makeInfoCommand, kThreads | kServer | kJson},
};

[[noreturn]] void exitWith(ExitCode code) { exitAtOnce(static_cast<int>(code)); }

const CommandEntry* firstCommandIn(Words words) {
  for (const std::string_view word : words) {
    const CommandEntry* const found = std::ranges::find(kCommands, word, &CommandEntry::name);
    if (found != kCommands.end()) return found;
  }
  return nullptr;
}

// It ends the process itself, so that nothing is taken apart that the system will take anyway.
void runCommandLine(Words words) {
  CommandLine commandLine(
      words, "Karat draws scenes with the same pixels on every machine, and says whether pixels are right.",
      fmt::format("karat {} (pixel revision {})", KARAT_VERSION, kPixelRevision),
      "Exit codes: 0 success or match; 1 a difference; 2 bad usage, bad input or a fault.");
  SharedOptions shared;
  // Declaring every command's options would take as long as drawing a thumbnail.
  const CommandEntry* const entry = firstCommandIn(words.subspan(words.empty() ? 0 : 1));
  const std::unique_ptr<Command> command = entry ? entry->make() : nullptr;
  if (entry) {
    Arguments arguments = commandLine.addCommand(entry->name, entry->summary);
    command->declare(arguments);
    shared.declare(arguments, entry->sharedOptions);
  } else {
    for (const CommandEntry& each : kCommands) commandLine.addCommand(each.name, each.summary);
  }
  if (!commandLine.parse() || !entry) exitWith(ExitCode::Success);

  shared.applyEnvironment(entry->sharedOptions);
  if (shared.namesServer()) network();
  Workers(static_cast<int>(shared.threads), Workers::Start::OnceRepaid).run([&] {
    exitWith(command->run(shared));
  });
}

}  // namespace
}  // namespace karat::cli

int main(int argc, char** argv) {
  using namespace karat::cli;
  karat::removeUnfinishedFilesOnSignals();
  try {
    runCommandLine({argv, argv + argc});
  } catch (const std::bad_alloc&) {
    printDiagnostic("out of memory");
  } catch (const std::exception& error) {
    printDiagnostic(error.what());
  }
  exitWith(ExitCode::Trouble);
}
