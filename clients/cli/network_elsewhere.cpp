// For bin/karat.
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "clients/cli/network.h"
#include "kernel/base/prefix.h"

namespace karat::cli {
namespace {

char** ownArguments = nullptr;

// glibc gives constructors what it gives main.
[[gnu::constructor]] void keepArguments(int /*count*/, char** arguments) { ownArguments = arguments; }

}  // namespace

const Network& network() {
  const std::filesystem::path program = installPrefix() / "libexec/karat";
  execv(program.c_str(), ownArguments);
  const std::string reason = std::generic_category().message(errno);
  fail(ErrorCode::Fault, "being or reaching a server needs {}, which did not start: {}", program.string(),
       reason);
}

}  // namespace karat::cli
