#include "kernel/base/simd.h"

#include <hwy/targets.h>
#include <strings.h>

#include <array>

#include "kernel/base/error.h"

namespace karat {
namespace {

struct InstructionSet {
  const char* name;
  int64_t target;
};

// Best first. Highway gives better targets lower bits.
constexpr std::array<InstructionSet, 5> kInstructionSets{{
    {"avx512", HWY_AVX3},
    {"avx2", HWY_AVX2},
    {"sse4", HWY_SSE4},
    {"neon", HWY_NEON},
    {"portable", HWY_EMU128 | HWY_SCALAR},
}};

int64_t cappedTargets = 0;

int64_t usableTargets() {
  static const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  return usable;
}

int64_t targetsBetterThan(const std::string& name) {
  for (const InstructionSet& set : kInstructionSets) {
    if (strcasecmp(name.c_str(), set.name) == 0) return (set.target & -set.target) - 1;
  }
  fail(ErrorCode::BadInput, "unknown instruction set \"{}\"; use avx512, avx2, sse4, neon or portable", name);
}

}  // namespace

std::vector<std::string> availableInstructionSets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : kInstructionSets) {
    if (usableTargets() & set.target) names.emplace_back(set.name);
  }
  return names;
}

void capInstructionSet(std::string_view name) {
  const int64_t usable = usableTargets();
  cappedTargets = name.empty() ? 0 : targetsBetterThan(std::string(name));
  // Highway 1.0's DisableTargets is undone by its next look at the processor; this override holds.
  hwy::SetSupportedTargetsForTest(usable & ~cappedTargets);
}

std::string currentInstructionSet() {
  for (const InstructionSet& set : kInstructionSets) {
    if (usableTargets() & ~cappedTargets & set.target) return set.name;
  }
  return kInstructionSets.back().name;
}

}  // namespace karat
