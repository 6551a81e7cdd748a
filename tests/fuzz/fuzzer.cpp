// libFuzzer's entry points, for the target that KARAT_FUZZ_TARGET names.
#include <endian.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "karat/v1/scene.pb.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t mostSize);

namespace {

// With libFuzzer's own mutations, which know the constants that the code compares bytes with.
void mutateBytes(std::string& bytes) {
  const size_t size = bytes.size();
  bytes.resize(size + 16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
}

// Otherwise a damaged PNG would never get past its checksums.
void mendPngChunks(std::string& file) {
  auto* bytes = reinterpret_cast<uint8_t*>(file.data());
  for (size_t at = 8; at + 12 <= file.size();) {
    uint32_t word = 0;
    std::memcpy(&word, bytes + at, sizeof word);
    const size_t length = be32toh(word);
    if (length > file.size() - at - 12) return;
    word = htobe32(crc32(0, bytes + at + 4, length + 4));
    std::memcpy(bytes + at + 8 + length, &word, sizeof word);
    at += length + 12;
  }
}

// Files are full of offsets, so most changes leave the other bytes where they are.
void mutateFile(std::string& file, karat::test::Dice& dice) {
  if (file.empty() || dice.oneIn(8)) return mutateBytes(file);
  const size_t at = dice.below(file.size());
  LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&file[at]), std::min<size_t>(16, file.size() - at),
                   std::min<size_t>(16, file.size() - at));
  if (file.starts_with("\x89PNG")) mendPngChunks(file);
}

// Returns 0 if it does not fit.
size_t store(const karat::v1::Scene& scene, uint8_t* data, size_t mostSize) {
  const std::string bytes = scene.SerializeAsString();
  if (bytes.size() > mostSize) return 0;
  std::ranges::copy(bytes, data);
  return bytes.size();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  karat::test::KARAT_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t mostSize, unsigned seed) {
  const google::protobuf::LogSilencer quiet;
  karat::test::Dice dice(seed);
  karat::v1::Scene scene;
  const bool raw = karat::test::KARAT_FUZZ_TARGET == karat::test::fuzzValidation && dice.oneIn(2);
  if (raw || !scene.ParseFromArray(data, static_cast<int>(size)))
    return LLVMFuzzerMutate(data, size, mostSize);
  if (scene.assets().empty() || dice.oneIn(2)) {
    karat::test::mutate(scene, dice, mutateBytes);
  } else {
    auto& assets = *scene.mutable_assets();
    mutateFile(*std::next(assets.begin(), dice.below(assets.size()))->second.mutable_data(), dice);
  }
  const size_t stored = store(scene, data, mostSize);
  return stored > 0 ? stored : size;
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t firstSize, const uint8_t* second,
                                            size_t secondSize, uint8_t* out, size_t mostSize, unsigned seed) {
  const google::protobuf::LogSilencer quiet;
  karat::test::Dice dice(seed);
  karat::v1::Scene scene;
  karat::v1::Scene donor;
  if (!scene.ParseFromArray(first, static_cast<int>(firstSize)) ||
      !donor.ParseFromArray(second, static_cast<int>(secondSize)))
    return 0;
  karat::test::graft(scene, donor, dice);
  return store(scene, out, mostSize);
}
