// Binary messages, and the check for what Protobuf's parser keeps without understanding it. The check reads
// the bytes, which is several times quicker than reflection on the message, and needs no parse to wait for.
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <unordered_map>

#include "kernel/base/error.h"
#include "kernel/base/parallel.h"
#include "kernel/message/field_path.h"
#include "kernel/message/read.h"

namespace karat {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using Wire = google::protobuf::internal::WireFormatLite;

// The bytes are not a message at all.
struct Damage {};

// They are, but of one that Karat does not accept. The path grows outward as this unwinds.
struct Flaw {
  std::string problem;
  int index = 0;  // among the values of the WireField that it was found in
  std::vector<FieldStep> path;
};

inline uint64_t takeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  throw Damage();
}

struct WireField {
  uint64_t number;
  uint32_t wireType;
  std::string_view content;  // a single number is stored just as it is in a packed column
};

inline WireField takeField(std::string_view& bytes) {
  const uint64_t tag = takeVarint(bytes);
  const auto wireType = static_cast<uint32_t>(tag & 7);
  uint64_t size = wireType == Wire::WIRETYPE_FIXED64 ? 8 : wireType == Wire::WIRETYPE_FIXED32 ? 4 : 0;
  if (wireType == Wire::WIRETYPE_LENGTH_DELIMITED) {
    size = takeVarint(bytes);
  } else if (wireType == Wire::WIRETYPE_VARINT) {
    std::string_view rest = bytes;
    takeVarint(rest);
    size = bytes.size() - rest.size();
  }
  if (size > bytes.size()) throw Damage();
  const std::string_view content(bytes.data(), size);
  bytes.remove_prefix(size);
  return {tag >> 3, wireType, content};
}

template <typename Real, typename Bits>
inline void checkFinite(std::string_view column) {
  constexpr auto kExponent = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
  const auto bitsAt = [&](size_t index) {
    Bits bits = 0;
    std::memcpy(&bits, column.data() + index * sizeof bits, sizeof bits);
    return bits;
  };
  // Only a full exponent carries into the sign. Unlike a search, this vectorises.
  Bits carries = 0;
  for (size_t i = 0; i < column.size() / sizeof(Bits); ++i)
    carries |= (bitsAt(i) & kExponent) + (kExponent & -kExponent);
  if (!std::signbit(std::bit_cast<Real>(carries))) return;
  int index = 0;
  while (std::isfinite(std::bit_cast<Real>(bitsAt(index)))) ++index;
  throw Flaw{fmt::format("expected a finite number, not {}", std::bit_cast<Real>(bitsAt(index))), index};
}

void checkEnums(std::string_view column, const google::protobuf::EnumDescriptor& type) {
  for (int index = 0; !column.empty(); ++index) {
    const auto number = static_cast<int32_t>(takeVarint(column));
    // Most enums count up from zero, which spares the look-up.
    if (number >= 0 && number < type.value_count() && type.value(number)->number() == number) continue;
    if (!type.FindValueByNumber(number)) throw Flaw{unknownEnumValue(type, std::to_string(number)), index};
  }
}

// How many values of a repeated field that can be flawed these bytes hold.
int countValues(const FieldDescriptor& field, std::string_view content) {
  if (field.type() == FieldDescriptor::TYPE_ENUM)
    return static_cast<int>(std::ranges::count_if(content, [](char byte) { return (byte & 0x80) == 0; }));
  if (field.type() == FieldDescriptor::TYPE_MESSAGE) return 1;
  return static_cast<int>(content.size() / (field.type() == FieldDescriptor::TYPE_DOUBLE ? 8 : 4));
}

// `before` is the part of the message that precedes the flawed content.
FieldStep stepTo(const FieldDescriptor& field, std::string_view before, std::string_view content, int index) {
  FieldStep step{&field};
  if (!field.is_repeated()) return step;
  step.index = index;
  while (!before.empty()) {
    const WireField earlier = takeField(before);
    if (std::cmp_equal(earlier.number, field.number())) step.index += countValues(field, earlier.content);
  }
  if (field.is_map() && field.message_type()->map_key()->type() == FieldDescriptor::TYPE_STRING) {
    if (const WireField first = takeField(content); first.number == 1) step.key = first.content;
  }
  return step;
}

class WireCheck {
 public:
  void check(std::string_view bytes, const Descriptor& type) { check(bytes, rulesFor(type), 0); }

 private:
  struct Rules;
  struct Rule {
    const FieldDescriptor* field = nullptr;
    FieldDescriptor::Type type{};
    uint32_t wireTypes = 0;   // a bit for each that it may come in
    Rules* nested = nullptr;  // once met
  };
  struct Rules {
    const Descriptor* type = nullptr;
    std::vector<Rule> byNumber;
  };

  Rules& rulesFor(const Descriptor& type) {
    Rules& rules = rules_[&type];
    if (std::exchange(rules.type, &type)) return rules;
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      rules.byNumber.resize(std::max<size_t>(rules.byNumber.size(), field.number() + 1));
      rules.byNumber[field.number()] = {
          &field, field.type(),
          1U << Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field.type())) |
              (field.is_packable() ? 1U << Wire::WIRETYPE_LENGTH_DELIMITED : 0U)};
    }
    return rules;
  }

  void check(const std::string_view message, Rules& rules, int depth) {
    if (depth > kMostMessageDepth) throw Damage();
    for (std::string_view rest = message; !rest.empty();) {
      const std::string_view before(message.data(), rest.data());
      const WireField found = takeField(rest);
      if (found.number >= rules.byNumber.size() || !rules.byNumber[found.number].field) {
        throw Flaw{fmt::format("unknown field number {} in {}; a newer version of Karat may know it",
                               found.number, rules.type->full_name())};
      }
      Rule& rule = rules.byNumber[found.number];
      if ((rule.wireTypes >> found.wireType & 1) == 0)
        throw Flaw{.problem = "the field has the wrong wire type", .path = {{rule.field}}};
      try {
        checkContent(found.content, rule, depth);
      } catch (Flaw& flaw) {
        flaw.path.insert(flaw.path.begin(),
                         stepTo(*rule.field, before, found.content, std::exchange(flaw.index, 0)));
        throw;
      }
    }
  }

  void checkContent(std::string_view content, Rule& rule, int depth) {
    if (rule.type == FieldDescriptor::TYPE_MESSAGE) {
      if (!rule.nested) rule.nested = &rulesFor(*rule.field->message_type());
      check(content, *rule.nested, depth + 1);
    } else if (rule.type == FieldDescriptor::TYPE_DOUBLE) {
      checkFinite<double, uint64_t>(content);
    } else if (rule.type == FieldDescriptor::TYPE_FLOAT) {
      checkFinite<float, uint32_t>(content);
    } else if (rule.type == FieldDescriptor::TYPE_ENUM) {
      checkEnums(content, *rule.field->enum_type());
    }
  }

  std::unordered_map<const Descriptor*, Rules> rules_;
};

}  // namespace

void readBinary(std::string_view bytes, google::protobuf::Message& message) {
  if (bytes.size() > std::numeric_limits<int>::max())
    fail(ErrorCode::OverLimit, "a message is at most 2 GiB");
  const Descriptor& type = *message.GetDescriptor();
  bool parsed = false;
  bool damaged = false;
  std::optional<Flaw> flaw;
  const auto parse = [&] {
    const google::protobuf::LogSilencer quiet;
    parsed = message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  };
  const auto check = [&] {
    try {
      WireCheck().check(bytes, type);
    } catch (const Damage&) {
      damaged = true;
    } catch (Flaw& found) {
      flaw = std::move(found);
    }
  };
  constexpr size_t kBytesWorthAThread = size_t{2} << 20;
  parallelFor(2, bytes.size() < kBytesWorthAThread ? 2 : 1, [&](size_t begin, size_t end) {
    if (begin == 0) parse();
    if (end == 2) check();
  });
  if (!parsed || damaged) {
    fail(ErrorCode::BadInput, "not a binary {}: it is truncated, damaged, or nested deeper than {} messages",
         type.full_name(), kMostMessageDepth);
  }
  if (flaw) fail(ErrorCode::BadInput, "{}{}", pathPrefix(flaw->path), flaw->problem);
}

}  // namespace karat
