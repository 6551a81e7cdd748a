// What keeps the program's start and end cheap. A small job spends more time on those than on its work.
#pragma once

namespace karat::cli {

// Flushes the C streams, and skips the destructors of statics, which only give back what the system takes
// anyway.
[[noreturn]] void exitAtOnce(int code);

}  // namespace karat::cli
