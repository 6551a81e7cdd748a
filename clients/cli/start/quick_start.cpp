#include "clients/cli/start/quick_start.h"

#include <hwy/nanobenchmark.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

#include "kernel/base/heap.h"

// When Highway 1.0's shared library is loaded, it spends several milliseconds measuring the processor's
// timer, for a benchmarking kit that Karat does not use, and Debian has no static archive. The dynamic linker
// prefers the program's own definition, so this one answers at once.
uint64_t hwy::platform::TimerResolution() { return 1; }

namespace karat::cli {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

// The sanitizers have their own heap, and make their last checks at exit.
void exitAtOnce(int code) { std::exit(code); }

#else

// The linker defines these.
extern char programStart[] asm("__executable_start");
extern char codeEnd[] asm("etext");

namespace {

// Code that has to come from the disk then stays in memory in large pieces, which later starts map with a few
// faults in place of a hundred.
void prepareCode() { madvise(programStart, static_cast<size_t>(codeEnd - programStart), MADV_HUGEPAGE); }

void prepareHeap() {
  keepHeapRoomy();

  // A huge page costs as much as a few dozen page faults, and saves hundreds. So this takes a block from the
  // top of the heap, asks for huge pages from its first boundary on, and gives all but the part before that
  // back. A kernel that declines loses only speed.
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kHugePages = 14;
  static void* volatile filler = std::malloc((kHugePages + 1) * kHugePage);
  if (!filler) return;
  const size_t gap = kHugePage - reinterpret_cast<uintptr_t>(filler) % kHugePage;
  madvise(static_cast<char*>(filler) + gap, kHugePages * kHugePage, MADV_HUGEPAGE);
  if (void* shrunk = std::realloc(filler, gap)) filler = shrunk;
}

void prepareMemory(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  prepareCode();
  prepareHeap();
}

// Before the libraries' constructors, which allocate too.
[[gnu::used, gnu::section(".preinit_array")]] constinit auto* firstOfAll = prepareMemory;

}  // namespace

void exitAtOnce(int code) {
  std::fflush(nullptr);
  std::_Exit(code);
}

#endif

}  // namespace karat::cli
