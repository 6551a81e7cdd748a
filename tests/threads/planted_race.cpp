// planted_race none|loop: shows that ThreadSanitizer, as it is set up here, tells a race from its absence.
#include <atomic>
#include <string_view>
#include <thread>
#include <vector>

#include "kernel/base/parallel.h"

int main(int argc, char** argv) {
  const bool racing = argc > 1 && std::string_view(argv[1]) == "loop";
  std::vector<long> cells(2, 1);
  // Relaxed, so that it puts the two ranges on two threads without ordering them.
  std::atomic<int> arrived = 0;
  karat::Workers(2).run([&] {
    karat::parallelFor(2, 1, [&](size_t begin, size_t /*end*/) {
      arrived.fetch_add(1, std::memory_order_relaxed);
      while (arrived.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
      ++cells[racing ? 0 : begin];
    });
  });
  return cells[0] + cells[1] > 2 ? 0 : 1;
}
