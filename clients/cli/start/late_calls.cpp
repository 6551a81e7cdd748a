// Stands in for the late module's functions, so that the linker leaves them out of the program.
#include "clients/cli/start/late_module.h"
#include "kernel/base/prefix.h"
#include "kernel/base/shared_library.h"

namespace karat {
namespace {

const cli::LateModule& late() {
  static const cli::LateModule* const functions = [] {
    const SharedLibrary module((installPrefix() / "lib/karat/karat_late_module.so").c_str(),
                               "JSON and threads need a module");
    decltype(&cli::karatLateModule) entry = nullptr;
    module.find("karatLateModule", entry);
    return entry();
  }();
  return *functions;
}

}  // namespace

void readJson(std::string json, google::protobuf::Message& message) {
  late().readJson(std::move(json), message);
}

SymbolMap readSymbolMap(std::string_view json) { return late().readSymbolMap(json); }

std::unique_ptr<ThreadPool> startThreadPool(int threads) { return late().startThreadPool(threads); }

std::vector<std::string> stringsInJson(std::string_view json, std::string_view key) {
  return late().stringsInJson(json, key);
}

}  // namespace karat
