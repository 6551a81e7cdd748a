// The code of bin/karat that calls simdjson or oneTBB. The distribution has those only as shared libraries,
// which bring the shared C++ library with them, and loading the three takes longer than drawing a thumbnail.
// So their callers lie in a module, which the program loads when it first reads JSON or needs threads.
#pragma once

#include "kernel/base/thread_pool.h"
#include "kernel/cells/symbol_map.h"
#include "kernel/message/json_strings.h"
#include "kernel/message/read.h"

namespace karat::cli {

struct LateModule {
  decltype(karat::readJson)* readJson;
  decltype(karat::readSymbolMap)* readSymbolMap;
  decltype(karat::startThreadPool)* startThreadPool;
  decltype(karat::stringsInJson)* stringsInJson;
};

extern "C" const LateModule* karatLateModule();

}  // namespace karat::cli
