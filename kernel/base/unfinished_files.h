// Files that are still being written, which a signal that ends the process must not leave behind.
#pragma once

namespace karat {

// `path` must stay valid until it is forgotten.
void noteUnfinishedFile(const char* path);
void forgetUnfinishedFile(const char* path);

// For a program, not a library: it takes over those of SIGHUP, SIGINT, SIGPIPE and SIGTERM that are not
// ignored. They still end the process.
void removeUnfinishedFilesOnSignals();

}  // namespace karat
