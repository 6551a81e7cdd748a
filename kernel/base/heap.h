// For programs, not libraries: what the allocators keep after it is freed.
#pragma once

#include <chrono>
#include <cstddef>

namespace karat {

// The most that freed Buffers keep for reuse, in the whole process.
void limitIdleBuffers(size_t bytes);

// Frees those that have not been used for that long.
void freeBuffersIdleFor(std::chrono::seconds age);

// For a process that is soon over: malloc keeps nearly all that is freed.
void keepHeapRoomy();

// For one that must stay under a memory limit. Left alone, malloc learns to keep freed blocks of up to 32
// MiB, in each of eight arenas for every core of the machine. Call it before that many threads have started.
void keepHeapTight(int threads);

// For operator new, from keepHeapTight on: blocks that malloc would map afresh each time are recycled as
// Buffers are, since their page faults would be much of a request's time. These charge and credit the
// Allowance themselves. The first returns null for any other size, and the second false for any other block.
void* allocateIfLarge(size_t bytes);
bool freeIfLarge(void* memory) noexcept;

// Gives malloc's free pages back to the system. It takes up to a few milliseconds.
void returnFreedMemory();

}  // namespace karat
