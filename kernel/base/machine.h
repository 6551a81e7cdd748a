// How much of the machine this process may use. In a container, that is what its cgroup allows.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace karat {

// The tightest of the process's own cgroup and of those above it, in either version of cgroups.
struct CgroupLimits {
  std::optional<size_t> memoryBytes;
  std::optional<double> cores;
};

// `root` holds proc/ and sys/.
CgroupLimits readCgroupLimits(const std::filesystem::path& root = "/");

// Those that the process may run on, but no more than its quota, rounded up.
int usableCores();

// The cgroup's limit, or three quarters of the machine's memory if that is less.
size_t usableMemory();

}  // namespace karat
