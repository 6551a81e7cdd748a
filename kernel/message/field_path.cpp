#include "kernel/message/field_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "kernel/message/write.h"

namespace karat {
namespace {

constexpr size_t kLongestExcerpt = 60;

// Edits that turn one name into the other, letter case aside. Swapping neighbours counts as one.
size_t editDistance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) == std::tolower(static_cast<unsigned char>(b[j]));
  };
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i - 1, j - 1) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1)) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string pathPrefix(const std::vector<FieldStep>& path) {
  std::string text;
  for (const FieldStep& step : path) {
    if (!text.empty()) text += '.';
    text += step.field->json_name();
    if (step.key.data() != nullptr) {
      text += fmt::format("[{}]", quotedExcerpt(step.key));
    } else if (step.index >= 0) {
      text += fmt::format("[{}]", step.index);
    }
  }
  return text.empty() ? text : text + ": ";
}

std::string quotedExcerpt(std::string_view text) {
  size_t length = std::min(text.size(), kLongestExcerpt);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  return jsonString(text.substr(0, length)) + (length < text.size() ? "..." : "");
}

std::string suggestName(std::string_view given, const std::vector<std::string_view>& names) {
  given = given.substr(0, kLongestExcerpt);
  const auto distance = [&](std::string_view name) { return editDistance(given, name); };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end()) return "expected none";
  if (distance(*nearest) <= (std::max(given.size(), nearest->size()) + 1) / 3) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  return fmt::format("expected one of {}", fmt::join(names, ", "));
}

std::string unknownEnumValue(const google::protobuf::EnumDescriptor& type, std::string_view given) {
  std::vector<std::string_view> names;
  for (int i = 0; i < type.value_count(); ++i) {
    if (!type.value(i)->name().ends_with("UNSPECIFIED")) names.emplace_back(type.value(i)->name());
  }
  return fmt::format("unknown value {}; {}", quotedExcerpt(given), suggestName(given, names));
}

}  // namespace karat
