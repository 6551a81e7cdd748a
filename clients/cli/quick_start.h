// What keeps the program's start cheap. A small job spends more time starting than working.
#pragma once

namespace karat::cli {

// Call it first. Makes malloc keep what is freed, and maps the heap of a small job in one step.
void prepareHeap();

}  // namespace karat::cli
