#include "clients/cli/start/late_module.h"

namespace karat::cli {

const LateModule* karatLateModule() {
  static constexpr LateModule kFunctions{readJson, readSymbolMap, startThreadPool, stringsInJson};
  return &kFunctions;
}

}  // namespace karat::cli
