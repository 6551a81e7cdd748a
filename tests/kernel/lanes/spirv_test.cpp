// Lavapipe never fuses and has exact roots, so it would pass shaders that a real GPU draws differently. This
// reads the built SPIR-V instead, and allows only what Vulkan requires every device to round alike.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <set>
#include <spirv/unified1/spirv.hpp>

#include "kernel/gpu/shaders.h"

namespace karat::test {
namespace {

using namespace spv;
using Words = std::span<const uint32_t>;

const std::set<uint32_t> kMustNotFuse{OpFAdd, OpFSub, OpFMul, OpVectorTimesScalar};

const std::set<uint32_t> kExactOperations{
    // Structure
    OpCapability, OpExtension, OpExtInstImport, OpMemoryModel, OpEntryPoint, OpExecutionMode, OpDecorate,
    OpMemberDecorate, OpTypeVoid, OpTypeFunction, OpTypeBool, OpTypeInt, OpTypeVector, OpTypeArray,
    OpTypeRuntimeArray, OpTypeStruct, OpTypePointer, OpTypeForwardPointer, OpConstant, OpConstantTrue,
    OpConstantFalse, OpConstantComposite, OpConstantNull, OpUndef, OpVariable, OpFunction, OpFunctionEnd,
    // Control
    OpLabel, OpBranch, OpBranchConditional, OpSwitch, OpSelectionMerge, OpLoopMerge, OpPhi, OpReturn,
    OpUnreachable, OpControlBarrier, OpMemoryBarrier,
    // Moving values
    OpLoad, OpStore, OpAccessChain, OpCompositeConstruct, OpCompositeExtract, OpCompositeInsert,
    OpVectorShuffle, OpCopyLogical, OpSelect, OpBitcast,
    // Integers and logic, without division
    OpIAdd, OpISub, OpIMul, OpBitCount, OpBitwiseAnd, OpBitwiseOr, OpBitwiseXor, OpAtomicOr, OpAtomicIAdd,
    OpULessThanEqual, OpIEqual, OpINotEqual, OpULessThan, OpSLessThan, OpUGreaterThan, OpUGreaterThanEqual,
    OpShiftLeftLogical, OpShiftRightLogical, OpLogicalAnd, OpLogicalOr, OpLogicalNot, OpAny,
    // Floats
    OpFNegate, OpFOrdEqual, OpFOrdLessThan, OpFOrdGreaterThan, OpFOrdLessThanEqual, OpFOrdGreaterThanEqual,
    OpConvertUToF, OpConvertFToU};

const std::set<uint32_t> kExactFunctions{GLSLstd450FMin, GLSLstd450FMax, GLSLstd450FAbs,    GLSLstd450Floor,
                                         GLSLstd450UMin, GLSLstd450UMax, GLSLstd450FindILsb};

std::vector<Words> instructionsOf(Words module) {
  constexpr size_t kHeaderWords = 5;
  std::vector<Words> instructions;
  for (size_t at = kHeaderWords; at < module.size(); at += instructions.back().size()) {
    instructions.push_back(module.subspan(at, module[at] >> WordCountShift));
  }
  return instructions;
}

uint32_t opcodeOf(Words instruction) { return instruction[0] & OpCodeMask; }
bool forbidsFusing(Words instruction) {
  return opcodeOf(instruction) == OpDecorate && instruction[2] == DecorationNoContraction;
}

std::vector<std::string> hazardsIn(Words module) {
  std::set<uint32_t> unfused;
  std::vector<std::string> hazards;
  for (const Words instruction : instructionsOf(module)) {
    const uint32_t opcode = opcodeOf(instruction);
    if (forbidsFusing(instruction)) unfused.insert(instruction[1]);
    if (kMustNotFuse.contains(opcode)) {
      if (!unfused.contains(instruction[2]))
        hazards.push_back(fmt::format("%{} may be fused", instruction[2]));
    } else if (opcode == OpExtInst) {
      if (!kExactFunctions.contains(instruction[4]))
        hazards.push_back(fmt::format("GLSL function {}", instruction[4]));
    } else if (opcode == OpTypeFloat) {
      if (instruction[2] != 32) hazards.push_back(fmt::format("float{}", instruction[2]));
    } else if (opcode == OpDecorate && instruction[2] == DecorationRelaxedPrecision) {
      hazards.emplace_back("relaxed precision");
    } else if (!kExactOperations.contains(opcode)) {
      hazards.push_back(fmt::format("opcode {}", opcode));
    }
  }
  return hazards;
}

// The shader, with one word of the first instruction that matches replaced.
template <typename Matches>
std::vector<uint32_t> spoiled(Matches matches, size_t word, uint32_t replacement) {
  const Words module = spirvOf(Shader::Rich, false);
  std::vector<uint32_t> copy(module.begin(), module.end());
  const auto instructions = instructionsOf(module);
  copy.at(std::ranges::find_if(instructions, matches)->data() - module.data() + word) = replacement;
  return copy;
}

TEST(Spirv, UsesOnlyOperationsThatRoundAlikeEverywhere) {
  for (const Shader shader : kShaders) {
    EXPECT_THAT(hazardsIn(spirvOf(shader, false)), testing::IsEmpty());
    EXPECT_THAT(hazardsIn(spirvOf(shader, true)), testing::IsEmpty());
  }
}

TEST(Spirv, AsksForNearestEvenOnlyInItsOwnVariant) {
  const auto asks = [](Words instruction) {
    return opcodeOf(instruction) == OpExecutionMode && instruction[2] == ExecutionModeRoundingModeRTE;
  };
  for (const Shader shader : kShaders) {
    EXPECT_TRUE(std::ranges::any_of(instructionsOf(spirvOf(shader, true)), asks));
    EXPECT_FALSE(std::ranges::any_of(instructionsOf(spirvOf(shader, false)), asks));
  }
}

TEST(Spirv, CheckCatchesFusingDivisionAndRoots) {
  const auto is = [](Op opcode) {
    return [opcode](Words instruction) { return opcodeOf(instruction) == opcode; };
  };
  const auto finds = [](const char* hazard) { return testing::ElementsAre(testing::HasSubstr(hazard)); };
  const auto instructions = instructionsOf(spirvOf(Shader::Rich, false));
  const uint32_t firstProduct = (*std::ranges::find_if(instructions, is(OpFMul)))[2];
  const auto guardsIt = [&](Words instruction) {
    return forbidsFusing(instruction) && instruction[1] == firstProduct;
  };
  EXPECT_THAT(hazardsIn(spoiled(guardsIt, 2, DecorationInvariant)), finds("may be fused"));
  EXPECT_THAT(hazardsIn(spoiled(is(OpFMul), 0, 5 << WordCountShift | OpFDiv)), finds("opcode"));
  EXPECT_THAT(hazardsIn(spoiled(is(OpExtInst), 4, GLSLstd450Sqrt)), finds("GLSL function"));
}

}  // namespace
}  // namespace karat::test
