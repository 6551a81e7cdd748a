#include "kernel/animation/quantise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernel/base/allowance.h"

namespace karat {
namespace {

constexpr size_t kMostGifColours = 255;
constexpr size_t kMostFlatColours = 48;

using Levels = std::array<int, 3>;

Levels levelsOf(uint32_t rgb) {
  return {static_cast<int>(rgb >> 16 & 0xff), static_cast<int>(rgb >> 8 & 0xff),
          static_cast<int>(rgb & 0xff)};
}
int sumOf(const Levels& levels) { return levels[0] + levels[1] + levels[2]; }
Levels stepFrom(const Levels& a, const Levels& b) { return {b[0] - a[0], b[1] - a[1], b[2] - a[2]}; }
int productOf(const Levels& a, const Levels& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

bool shows(uint32_t argb) { return argb >= 0x80000000; }
// Never 0, which marks an empty slot.
uint32_t keyOf(uint32_t argb) { return argb | 0xff000000; }
uint32_t slotOf(uint32_t key, int bits) { return key * 0x9e3779b1 >> (32 - bits); }

struct Tally {
  uint32_t key = 0;
  uint32_t count = 0;
};

// Counts each colour. If there are too many, it counts them with low bits dropped, again and again.
std::vector<Tally> tallyColours(std::span<const uint32_t> pixels) {
  constexpr int kBits = 17;
  for (uint32_t dropped = 0;; dropped = dropped << 1 | 0x010101) {
    std::vector<Tally> table(size_t{1} << kBits);
    size_t used = 0;
    for (size_t i = 0; i < pixels.size() && used < table.size() / 2;) {
      const size_t start = i;
      while (++i < pixels.size() && pixels[i] == pixels[start]) {
      }
      if (!shows(pixels[start])) continue;
      const uint32_t key = keyOf(pixels[start]);
      uint32_t slot = slotOf(key | dropped, kBits);
      while (table[slot].key != 0 && (table[slot].key | dropped) != (key | dropped))
        slot = (slot + 1) % table.size();
      Tally& tally = table[slot];
      used += tally.key == 0 ? 1 : 0;
      // Of colours that count as one, a flat area's stands for all.
      if (tally.key == 0 || i - start > 16) tally.key = key;
      tally.count += i - start;
    }
    checkpoint();
    if (used >= table.size() / 2) continue;
    std::erase_if(table, [](const Tally& tally) { return tally.key == 0; });
    return table;
  }
}

// Colours that will share one entry. Their counts have become weights.
struct Cluster {
  explicit Cluster(std::span<Tally> tallies) : members(tallies) {
    int64_t weight = 0;
    std::array<int64_t, 3> sums{};
    std::array<int64_t, 3> squares{};
    for (const Tally& tally : members) {
      const Levels levels = levelsOf(tally.key);
      weight += tally.count;
      for (int c = 0; c < 3; ++c) {
        sums[c] += int64_t{tally.count} * levels[c];
        squares[c] += int64_t{tally.count} * levels[c] * levels[c];
      }
    }
    int64_t widest = 0;
    for (int c = 0; c < 3; ++c) {
      const int64_t level = (2 * sums[c] + weight) / (2 * weight);
      const int64_t spread = squares[c] - 2 * level * sums[c] + level * level * weight;
      mean = mean << 8 | level;
      error += spread;
      if (spread <= widest) continue;
      widest = spread;
      axis = c;
      cut = static_cast<int>(sums[c] / weight);
    }
  }

  std::span<Tally> members;
  uint32_t mean = 0;
  int64_t error = 0;
  int axis = 0;  // along which they spread most
  int cut = 0;   // the last level of the lower half there
};

std::vector<uint32_t> chooseColours(std::vector<Tally> tallies) {
  std::vector<uint32_t> colours;
  const auto keep = [&](const Tally& tally) { colours.push_back(tally.key & 0xffffff); };
  if (tallies.size() <= kMostGifColours) {
    std::ranges::for_each(tallies, keep);
    return colours;
  }

  uint64_t pixels = 0;
  for (const Tally& tally : tallies) pixels += tally.count;
  const auto commonest = tallies.begin() + kMostFlatColours;
  std::ranges::partial_sort(tallies, commonest, std::greater(),
                            [](const Tally& tally) { return std::pair(tally.count, tally.key); });
  const auto rest = std::find_if(tallies.begin(), commonest,
                                 [&](const Tally& tally) { return tally.count < pixels / 400; });
  std::for_each(tallies.begin(), rest, keep);
  for (Tally& tally : tallies) tally.count = static_cast<uint32_t>(2 * std::sqrt(tally.count));

  std::vector<Cluster> clusters{Cluster({rest, tallies.end()})};
  while (colours.size() + clusters.size() < kMostGifColours) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    if (worst.error == 0) break;
    const std::span<Tally> members = worst.members;
    const auto upper = std::partition(members.begin(), members.end(), [&](const Tally& tally) {
      return levelsOf(tally.key)[worst.axis] <= worst.cut;
    });
    worst = Cluster({members.begin(), upper});
    clusters.emplace_back(std::span(upper, members.end()));
  }
  for (const Cluster& cluster : clusters) colours.push_back(cluster.mean);
  return colours;
}

// How a colour is shown: `other` on so many sixteenths of its pixels, and `nearest` on the rest.
struct Mixture {
  uint32_t key = 0;
  uint8_t nearest = 0;
  uint8_t other = 0;
  uint8_t sixteenths = 0;
};

class Mixer {
 public:
  // The colours are in order of their sums.
  explicit Mixer(const std::vector<uint32_t>& colours) : known_(size_t{1} << kBits) {
    for (const uint32_t rgb : colours) levels_.push_back(levelsOf(rgb));
  }

  const Mixture& mixtureFor(uint32_t key) {
    Mixture& mixture = known_[slotOf(key, kBits)];
    if (mixture.key != key) mixture = mix(key);
    return mixture;
  }

 private:
  static constexpr int kBits = 16;
  // Squared. Colours further apart than this would show as speckles.
  static constexpr int kWidestMix = 3 * 20 * 20;

  Mixture mix(uint32_t key) const {
    const Levels wanted = levelsOf(key);
    const uint8_t nearest = nearestTo(wanted);
    const Levels miss = stepFrom(levels_[nearest], wanted);
    // A miss of a level is not seen, and dither costs bytes.
    if (productOf(miss, miss) <= 3) return {key, nearest};
    const uint8_t other =
        nearestTo({wanted[0] + 2 * miss[0], wanted[1] + 2 * miss[1], wanted[2] + 2 * miss[2]});
    const Levels way = stepFrom(levels_[nearest], levels_[other]);
    const int length = productOf(way, way);
    if (length == 0 || length > kWidestMix) return {key, nearest};
    return {key, nearest, other,
            static_cast<uint8_t>(std::clamp((16 * productOf(miss, way) + length / 2) / length, 0, 16))};
  }

  // Searches outward from the colours of about its sum, until the sums alone differ too much.
  uint8_t nearestTo(const Levels& wanted) const {
    const int sum = sumOf(wanted);
    const auto start = static_cast<int>(std::ranges::lower_bound(levels_, sum, {}, sumOf) - levels_.begin());
    int best = 0;
    int least = 1 << 24;
    for (const int way : {1, -1}) {
      for (int i = way > 0 ? start : start - 1; i >= 0 && i < std::ssize(levels_); i += way) {
        const Levels miss = stepFrom(levels_[i], wanted);
        if (sumOf(miss) * sumOf(miss) >= 3 * least) break;
        if (productOf(miss, miss) >= least) continue;
        least = productOf(miss, miss);
        best = i;
      }
    }
    return static_cast<uint8_t>(best);
  }

  std::vector<Levels> levels_;
  std::vector<Mixture> known_;
};

}  // namespace

IndexedPixels quantise(std::span<const uint32_t> pixels, uint32_t width, uint32_t left, uint32_t top) {
  static constexpr std::array<uint8_t, 16> kBayer{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  IndexedPixels indexed{chooseColours(tallyColours(pixels)), Buffer<uint8_t>(pixels.size())};
  std::ranges::sort(indexed.colours, {}, [](uint32_t rgb) { return std::pair(sumOf(levelsOf(rgb)), rgb); });
  Mixer mixer(indexed.colours);
  const auto clear = static_cast<uint8_t>(indexed.colours.size());
  for (size_t y = 0; y < pixels.size() / width; ++y) {
    if (y % 16 == 0) checkpoint();
    const uint8_t* thresholds = &kBayer[(top + y) % 4 * 4];
    const uint32_t* row = &pixels[y * width];
    uint8_t* out = &indexed.indices[y * width];
    for (uint32_t x = 0; x < width; ++x) {
      if (!shows(row[x])) {
        out[x] = clear;
        continue;
      }
      const Mixture& mixture = mixer.mixtureFor(keyOf(row[x]));
      out[x] = thresholds[(left + x) % 4] < mixture.sixteenths ? mixture.other : mixture.nearest;
    }
  }
  return indexed;
}

}  // namespace karat
