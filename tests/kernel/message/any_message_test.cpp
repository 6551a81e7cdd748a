// Random messages with every kind of field, against Protobuf's own printer and parser, and then mutated.
// KARAT_FUZZ_ROUNDS lengthens the run.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include <bit>
#include <cmath>
#include <optional>
#include <random>

#include "kernel/message/columns.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "tests/support/errors.h"

namespace karat {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptorProto;

class AnyMessage : public testing::Test {
 protected:
  AnyMessage() {
    pb::FileDescriptorProto file;
    file.set_name("every.proto");
    file.set_syntax("proto3");
    auto& kind = *file.add_enum_type();
    kind.set_name("Kind");
    for (const int number : {0, 1, 5}) {
      kind.add_value()->set_name(fmt::format("KIND_{}", number));
      kind.mutable_value()->rbegin()->set_number(number);
    }
    auto& every = *file.add_message_type();
    every.set_name("Every");
    every.add_oneof_decl()->set_name("choice");
    for (int type = Field::Type_MIN; type <= Field::Type_MAX; ++type) {
      if (type == Field::TYPE_GROUP) continue;
      addField(every, fmt::format("one_of_type{}", type), type);
      addField(every, fmt::format("many{}", type), type).set_label(Field::LABEL_REPEATED);
    }
    for (const int keyType : {Field::TYPE_STRING, Field::TYPE_INT64, Field::TYPE_BOOL}) {
      auto& entry = *every.add_nested_type();
      entry.set_name(fmt::format("Map{}Entry", keyType));
      entry.mutable_options()->set_map_entry(true);
      addField(entry, "key", keyType);
      addField(entry, "value", keyType == Field::TYPE_STRING ? Field::TYPE_MESSAGE : Field::TYPE_STRING);
      Field& map = addField(every, fmt::format("map{}", keyType), Field::TYPE_MESSAGE);
      map.set_type_name(entry.name());
      map.set_label(Field::LABEL_REPEATED);
    }
    addField(every, "left", Field::TYPE_DOUBLE).set_oneof_index(0);
    addField(every, "right", Field::TYPE_MESSAGE).set_oneof_index(0);
    prototype_ = factory_.GetPrototype(pool_.BuildFile(file)->message_type(0));
  }

  static Field& addField(pb::DescriptorProto& message, const std::string& name, int type) {
    Field& field = *message.add_field();
    field.set_name(name);
    field.set_number(message.field_size());
    field.set_type(static_cast<Field::Type>(type));
    if (type == Field::TYPE_MESSAGE) field.set_type_name("Every");
    if (type == Field::TYPE_ENUM) field.set_type_name("Kind");
    return field;
  }

  std::unique_ptr<pb::Message> blank() const { return std::unique_ptr<pb::Message>(prototype_->New()); }

  std::unique_ptr<pb::Message> randomMessage() {
    auto message = blank();
    fill(*message, 0);
    return message;
  }

  void fill(pb::Message& message, int depth) {
    const auto& type = *message.GetDescriptor();
    for (int i = 0; i < type.field_count(); ++i) {
      const auto& field = *type.field(i);
      if (!type.options().map_entry() && (depth > 2 || random_() % 4 != 0)) continue;
      for (auto count = field.is_repeated() && !field.is_map() ? random_() % 4 : 1; count > 0; --count) {
        addValue(message, field, depth);
      }
    }
  }

  void addValue(pb::Message& message, const pb::FieldDescriptor& field, int depth) {
    const auto& reflection = *message.GetReflection();
    const bool many = field.is_repeated();
    const uint64_t bits = random_() >> (random_() % 2 * 56);
    withNumberType(field, [&]<typename Number>(Number) {
      auto number = std::bit_cast<Number>(
          static_cast<std::conditional_t<sizeof(Number) == 8, uint64_t, uint32_t>>(bits));
      if (std::is_floating_point_v<Number> && !std::isnormal(static_cast<double>(number) * 1e-10))
        number = bits % 256 / 8.0;
      if (std::is_same_v<Number, float> && !std::isnormal(static_cast<float>(number))) number = 1;
      if (many) return mutableColumn<Number>(message, reflection, field).Add(number);
      storeNumber(message, reflection, field, number);
    });
    const char* const texts[] = {"", "plain", "q\"\\/\n\t\x01<", "\xc3\xa9\xf0\x9f\x98\x80", "a,  [b] {c}"};
    using R = pb::Reflection;
    if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_MESSAGE) {
      fill(many ? *reflection.AddMessage(&message, &field) : *reflection.MutableMessage(&message, &field),
           depth + 1);
    } else if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING) {
      (reflection.*(many ? &R::AddString : &R::SetString))(&message, &field, texts[bits % 5]);
    } else if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_ENUM) {
      (reflection.*(many ? &R::AddEnum : &R::SetEnum))(&message, &field, field.enum_type()->value(bits % 3));
    } else if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_BOOL) {
      (reflection.*(many ? &R::AddBool : &R::SetBool))(&message, &field, bits % 2 == 0);
    }
  }

  std::string mutated(std::string text) {
    const char* const pieces[] = {"{", "}", "[",  "]", ",", ":",    "\"",   "\\", "null",
                                  "-", "0", "e9", ".", " ", "true", "\xff", "\n"};
    for (auto edits = 1 + random_() % 2; edits > 0 && !text.empty(); --edits) {
      const size_t at = random_() % text.size();
      switch (random_() % 5) {
        case 0:
          text[at] = static_cast<char>(random_());
          break;
        case 1:
          text.erase(at, 1 + random_() % 8);
          break;
        case 2:
          text.insert(at, text.substr(random_() % text.size(), random_() % 40));
          break;
        default:
          text.insert(at, pieces[random_() % std::size(pieces)]);
      }
    }
    return text;
  }

  static int rounds() {
    const char* given = std::getenv("KARAT_FUZZ_ROUNDS");
    return given ? std::stoi(given) : 150;
  }

  static bool same(const pb::Message& a, const pb::Message& b) {
    return pb::util::MessageDifferencer::Equals(a, b);
  }

  std::mt19937_64 random_{7};
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  const pb::Message* prototype_;
};

TEST_F(AnyMessage, AgreesWithProtobufsPrinterAndParser) {
  for (int round = 0; round < rounds(); ++round) {
    const auto message = randomMessage();
    pb::util::JsonPrintOptions options;
    options.add_whitespace = round % 2 == 0;
    options.preserve_proto_field_names = round % 3 == 0;
    options.always_print_enums_as_ints = round % 5 == 0;
    std::string theirs;
    ASSERT_TRUE(pb::util::MessageToJsonString(*message, &theirs, options).ok());
    const auto read = blank();
    readJson(theirs, *read);
    ASSERT_TRUE(same(*message, *read)) << theirs;

    const std::string ours = toJson(*message, round % 2 == 0 ? ZeroValues::Keep : ZeroValues::Omit);
    ASSERT_TRUE(pb::util::JsonStringToMessage(ours, read.get()).ok()) << ours;
    ASSERT_TRUE(same(*message, *read)) << ours;
    readJson(ours, *read);
    ASSERT_TRUE(same(*message, *read)) << ours;
    readBinary(toBinary(*message), *read);
    ASSERT_TRUE(same(*message, *read)) << ours;
  }
}

TEST_F(AnyMessage, MutatedInputIsRefusedOrSurvivesARoundTrip) {
  int accepted = 0;
  int refused = 0;
  for (int round = 0; round < rounds(); ++round) {
    const auto message = randomMessage();
    const std::string forms[] = {toJson(*message, ZeroValues::Omit), toBinary(*message)};
    for (int attempt = 0; attempt < 40; ++attempt) {
      const bool binary = attempt % 4 == 0;
      const std::string input = mutated(forms[binary ? 1 : 0]);
      const auto read = blank();
      try {
        binary ? readBinary(input, *read) : readJson(input, *read);
      } catch (const Error& error) {
        ++refused;
        if (!binary) {
          ASSERT_THAT(error.what(),
                      testing::AnyOf(testing::HasSubstr(", column "), testing::HasSubstr("UTF-16")));
        }
        continue;
      }
      ++accepted;
      const size_t size = read->ByteSizeLong();
      read->DiscardUnknownFields();
      ASSERT_EQ(read->ByteSizeLong(), size);
      const auto again = blank();
      readJson(toJson(*read), *again);
      ASSERT_EQ(toJson(*read), toJson(*again)) << input;
    }
  }
  EXPECT_GT(accepted, rounds());
  EXPECT_GT(refused, rounds());
}

// Long gaps make the reader cut an array into pieces there.
TEST_F(AnyMessage, AMutatedArrayReadsInPiecesAsItDoesWhole) {
  const auto outcomeOf = [&](const std::string& json) -> std::optional<std::string> {
    const auto read = blank();
    try {
      readJson(json, *read);
    } catch (const Error&) {
      return std::nullopt;
    }
    return toJson(*read);
  };
  const std::string gap(65 << 10, ' ');
  int accepted = 0;
  for (int round = 0; round < 4 * rounds(); ++round) {
    const bool numbers = round % 2 == 0;
    std::string start = fmt::format(R"({{"many{}": [)", numbers ? +Field::TYPE_DOUBLE : +Field::TYPE_MESSAGE);
    for (int i = 0; i < 16; ++i) start += numbers ? "0," : "{},";
    const std::string rest =
        mutated(numbers ? "\n1.5,\"2\",\n-3e1\n], \"left\": 1}"
                        : "\n{\"many9\": [\"],\"]},{},\n{\"right\": {}}\n], \"left\": 1}");
    std::string spread = start;
    for (const char byte : rest) spread.append(1, byte).append(gap, 0, byte == '\n' ? gap.size() : 0);
    const std::optional<std::string> whole = outcomeOf(start + rest);
    ASSERT_EQ(outcomeOf(spread), whole) << rest;
    accepted += whole ? 1 : 0;
  }
  EXPECT_GT(accepted, rounds() / 10);
}

TEST_F(AnyMessage, NestsAsDeepAsBinaryMessagesAndNoDeeper) {
  const auto nested = [](int depth) {
    std::string json;
    for (int i = 0; i < depth; ++i) json += "{\"right\":";
    return json + "{" + std::string(depth + 1, '}');
  };
  const auto message = blank();
  const auto again = blank();
  readJson(nested(kMostMessageDepth), *message);
  readBinary(toBinary(*message), *again);
  readJson(toJson(*again), *again);
  EXPECT_TRUE(same(*message, *again));
  for (const int depth : {kMostMessageDepth + 1, 1'000'000}) {
    EXPECT_THAT([&] { readJson(nested(depth), *message); },
                test::FailsWith(ErrorCode::OverLimit, "nested deeper"));
  }
}

}  // namespace
}  // namespace karat
