#include "kernel/base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

namespace karat {
namespace {

// The positive numbers that a file begins with. No limit is written as "max" or as -1.
std::vector<double> limitsIn(const std::filesystem::path& file) {
  std::ifstream text(file);
  std::vector<double> numbers;
  for (double number = 0; text >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

template <typename T>
void tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void readFolder(const std::filesystem::path& folder, const std::string& controllers, CgroupLimits& limits) {
  const bool unified = controllers.empty();
  if (unified || controllers == "memory") {
    const std::vector<double> bytes = limitsIn(folder / (unified ? "memory.max" : "memory.limit_in_bytes"));
    if (!bytes.empty()) tighten(limits.memoryBytes, static_cast<size_t>(bytes[0]));
  }
  if (controllers == "memory") return;
  std::vector<double> quota = limitsIn(folder / (unified ? "cpu.max" : "cpu.cfs_quota_us"));
  if (!unified && quota.size() == 1) {
    for (const double period : limitsIn(folder / "cpu.cfs_period_us")) quota.push_back(period);
  }
  if (quota.size() == 2) tighten(limits.cores, quota[0] / quota[1]);
}

const CgroupLimits& ownCgroupLimits() {
  static const CgroupLimits limits = readCgroupLimits();
  return limits;
}

}  // namespace

CgroupLimits readCgroupLimits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    if (!controllers.empty() && controllers != "memory" && controllers != "cpu" &&
        controllers != "cpu,cpuacct")
      continue;
    // A container may see only its own group, mounted as the top one, so the walk goes on past missing
    // folders.
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    readFolder(folder, controllers, limits);
    for (const std::filesystem::path& name : std::filesystem::path(group).relative_path()) {
      readFolder(folder /= name, controllers, limits);
    }
  }
  return limits;
}

// Asking oneTBB would load its topology plug-in, which takes longer than drawing a thumbnail.
int usableCores() {
  static const int count = [] {
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return static_cast<int>(std::min<double>(cores, std::ceil(ownCgroupLimits().cores.value_or(cores))));
  }();
  return count;
}

size_t usableMemory() {
  const auto installed =
      static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return std::min(installed / 4 * 3, ownCgroupLimits().memoryBytes.value_or(installed));
}

}  // namespace karat
