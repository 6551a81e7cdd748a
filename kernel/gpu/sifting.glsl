// Part of shade.comp: picks out the entries of a cell's list that reach this workgroup's pixels. Of small shapes
// few do, so packing those together saves many turns at staging, each with most invocations idle.

const uint kEntriesPerInvocation = 8u;
const uint kEntriesPerSieve = kEntriesPerInvocation * kGroupSize;
const uint kWordsPerSection = 8u;
const uint kSections = kEntriesPerSieve / 32u / kWordsPerSection;

// A bit for each entry that was kept, and how many are set in each section of them.
shared uint kept[kSections * kWordsPerSection];
shared uint keptInSection[kSections];

// All of the group must call it, for at most kEntriesPerSieve. Returns how many were kept.
uint sift(uint begin, uint end) {
  uint slot = gl_LocalInvocationIndex;
  barrier();
  if (slot < kSections * kWordsPerSection) kept[slot] = 0u;
  if (slot < kSections) keptInSection[slot] = 0u;
  uint first = begin + slot * kEntriesPerInvocation;
  uint bits = 0u;
  if (first < end) {
    for (uint i = 0u; i < kEntriesPerInvocation; ++i) {
      bits |= entryMayTouch(Words(dispatch.entries).at[min(first + i, end - 1u)], gl_WorkGroupID.xy & uvec2(1u, 7u)) ? 1u << i : 0u;
    }
    bits &= (1u << min(end - first, kEntriesPerInvocation)) - 1u;
  }
  barrier();
  if (bits != 0u) {
    atomicOr(kept[slot >> 2], bits << (slot & 3u) * kEntriesPerInvocation);
    atomicAdd(keptInSection[slot >> 5], uint(bitCount(bits)));
  }
  barrier();
  uint count = 0u;
  for (uint section = 0u; section < kSections; ++section) count += keptInSection[section];
  return count;
}

// Where the kept entry that has `rank` others before it lies, from the first that was sifted.
uint placeOfKept(uint rank) {
  uint section = 0u;
  for (; rank >= keptInSection[section]; ++section) rank -= keptInSection[section];
  uint word = section * kWordsPerSection;
  for (; rank >= uint(bitCount(kept[word])); ++word) rank -= uint(bitCount(kept[word]));
  uint bit = 0u;
  for (uint width = 16u; width > 0u; width >>= 1) {
    if (rank >= uint(bitCount(kept[word] & ((1u << (bit + width)) - 1u)))) bit += width;
  }
  return word * 32u + bit;
}
