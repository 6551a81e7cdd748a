// ProtoJSON -> message. Reflection stores each value as it comes.
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/strutil.h>
#include <strings.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "kernel/base/error.h"
#include "kernel/message/columns.h"
#include "kernel/message/json_walker.h"
#include "kernel/message/read.h"

namespace karat {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

class JsonReader : public JsonWalker {
 public:
  using JsonWalker::JsonWalker;

  void read(Message& message) {
    message.Clear();
    JsonValue root = open('{');
    readMessage(root, message);
    if (nextToken() != text_.end()) text_.failExpecting(nextToken(), "the end of the text");
  }

 private:
  const FieldDescriptor* findField(const Descriptor& type, std::string_view key, const char* at) const {
    for (int i = 0; i < type.field_count(); ++i) {
      if (type.field(i)->json_name() == key || type.field(i)->name() == key) return type.field(i);
    }
    std::vector<std::string_view> names(type.field_count());
    for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->json_name();
    std::string path = pathPrefix(path_);
    if (!path.empty()) path.replace(path.size() - 2, 2, ".");
    const std::string name = quotedExcerpt(key);
    const bool plain = !key.empty() && name.size() == key.size() + 2;
    fail(ErrorCode::BadInput, "{}{}: unknown field; {} ({})", path, plain ? key : name,
         suggestName(key, names), text_.place(at));
  }

  void readMessage(JsonValue& value, Message& message) {
    if (path_.size() > kMostMessageDepth) {
      path_.resize(4);
      refuse(startOf(value), fmt::format("nested deeper than the limit of {} messages", kMostMessageDepth),
             ErrorCode::OverLimit);
    }
    const Descriptor& type = *message.GetDescriptor();
    const Reflection& reflection = *message.GetReflection();
    const size_t firstSeen = seen_.size();
    forEachMember(value, [&](std::string_view key, const char* keyStart, JsonValue& member) {
      const FieldDescriptor* field = findField(type, key, keyStart);
      path_.push_back({field});
      if (std::find(seen_.begin() + firstSeen, seen_.end(), field) != seen_.end())
        refuse(keyStart, "given twice");
      seen_.push_back(field);
      // In ProtoJSON a null field is an absent one.
      if (*startOf(member) != 'n' || !consumeNull(member)) {
        const auto* oneof = field->real_containing_oneof();
        if (const auto* rival = oneof ? reflection.GetOneofFieldDescriptor(message, oneof) : nullptr) {
          refuse(keyStart, fmt::format("cannot be given together with \"{}\"", rival->json_name()));
        }
        readField(member, message, reflection, *field);
      }
      path_.pop_back();
    });
    seen_.resize(firstSeen);
  }

  void readField(JsonValue& value, Message& message, const Reflection& reflection,
                 const FieldDescriptor& field) {
    if (field.is_map()) return readMap(value, message, reflection, field);
    if (!field.is_repeated()) return readValue(value, message, reflection, field);
    const bool numeric = withNumberType(field, [&]<typename Number>(Number) {
      readColumn(value, mutableColumn<Number>(message, reflection, field));
    });
    if (numeric) return;
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE)
      return readMessages(value, message, reflection, field);
    forEachElement(value, [&](JsonValue& element) { readValue(element, message, reflection, field); });
  }

  void readMessages(JsonValue& value, Message& message, const Reflection& reflection,
                    const FieldDescriptor& field) {
    const std::vector<ArrayPiece> pieces = forFirstPiece(
        value, [&](JsonValue& element) { readMessage(element, *reflection.AddMessage(&message, &field)); });
    if (pieces.empty()) return;
    std::vector<Message*> elements(pieces.back().firstIndex);
    for (size_t i = pieces.front().firstIndex; i < elements.size(); ++i)
      elements[i] = reflection.AddMessage(&message, &field);
    forLaterPieces<JsonReader>(pieces, [&](JsonReader& reader, JsonValue& element, int index) {
      reader.readMessage(element, *elements[index]);
    });
  }

  // Nearly all of a large scene passes through here. The column is allocated once, when its length is known.
  template <typename Number>
  [[gnu::flatten]] void readColumn(JsonValue& value, google::protobuf::RepeatedField<Number>& column) {
    auto& first = std::get<std::vector<Number>>(numbers_);
    first.clear();
    const std::vector<ArrayPiece> pieces =
        forFirstPiece(value, [&](JsonValue& element) { first.push_back(readNumber<Number>(element)); });
    const int length = pieces.empty() ? static_cast<int>(first.size()) : pieces.back().firstIndex;
    if (length == 0) return;
    column.Reserve(length);
    Number* const numbers = column.AddNAlreadyReserved(length);
    std::ranges::copy(first, numbers);
    if (pieces.empty()) return;
    forLaterPieces<JsonReader>(pieces, [numbers](JsonReader& reader, JsonValue& element, int index) {
      numbers[index] = reader.readNumber<Number>(element);
    });
  }

  void readMap(JsonValue& value, Message& message, const Reflection& reflection,
               const FieldDescriptor& field) {
    const FieldDescriptor& keyField = *field.message_type()->map_key();
    std::unordered_set<std::string> keys;
    forEachMember(value, [&](std::string_view key, const char* keyStart, JsonValue& member) {
      path_.back().key = key;
      Message& entry = *reflection.AddMessage(&message, &field);
      const Reflection& entries = *entry.GetReflection();
      const bool numeric = withNumberType(keyField, [&]<typename Number>(Number) {
        storeNumber(entry, entries, keyField, numberFromText<Number>(key, keyStart));
      });
      if (keyField.cpp_type() == FieldDescriptor::CPPTYPE_BOOL) {
        if (key != "true" && key != "false") refuse(keyStart, "expected true or false as the key");
        entries.SetBool(&entry, &keyField, key == "true");
      } else if (!numeric) {
        entries.SetString(&entry, &keyField, std::string(key));
      }
      if (!keys.insert(entry.SerializePartialAsString()).second) refuse(keyStart, "given twice");
      readValue(member, entry, entries, *field.message_type()->map_value());
    });
  }

  // Sets a singular field, or adds to a repeated one.
  void readValue(JsonValue& value, Message& message, const Reflection& reflection,
                 const FieldDescriptor& field) {
    const bool add = field.is_repeated();
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return readMessage(value, add ? *reflection.AddMessage(&message, &field)
                                      : *reflection.MutableMessage(&message, &field));
      case FieldDescriptor::CPPTYPE_STRING:
        return (reflection.*(add ? &Reflection::AddString : &Reflection::SetString))(
            &message, &field,
            field.type() == FieldDescriptor::TYPE_BYTES ? readBase64(value) : std::string(readString(value)));
      case FieldDescriptor::CPPTYPE_ENUM:
        return (reflection.*(add ? &Reflection::AddEnumValue : &Reflection::SetEnumValue))(
            &message, &field, readEnum(value, *field.enum_type()));
      case FieldDescriptor::CPPTYPE_BOOL: {
        bool truth = false;
        if (value.get_bool().get(truth)) refuseType(startOf(value), "true or false");
        return (reflection.*(add ? &Reflection::AddBool : &Reflection::SetBool))(&message, &field, truth);
      }
      default:
        withNumberType(field, [&]<typename Number>(Number) {
          storeNumber(message, reflection, field, readNumber<Number>(value));
        });
    }
  }

  std::string readBase64(JsonValue& value) {
    const std::string text(readString(value));
    std::string bytes;
    if (!google::protobuf::Base64Unescape(text, &bytes) &&
        !google::protobuf::WebSafeBase64Unescape(text, &bytes)) {
      refuse(startOf(value), "expected Base64");
    }
    return bytes;
  }

  int readEnum(JsonValue& value, const google::protobuf::EnumDescriptor& type) {
    const char* const at = startOf(value);
    int32_t number = 0;
    if (*at == '"') {
      const std::string_view name = readString(value);
      for (int i = 0; i < type.value_count(); ++i) {
        const std::string& known = type.value(i)->name();
        if (known.size() == name.size() && strncasecmp(known.data(), name.data(), name.size()) == 0) {
          return type.value(i)->number();
        }
      }
      if (!parseWhole(name, number)) refuse(at, unknownEnumValue(type, name));
    } else {
      if (*at != '-' && (*at < '0' || *at > '9')) refuseType(at, "a name in double quotes");
      number = readNumber<int32_t>(value);
    }
    if (!type.FindValueByNumber(number)) refuse(at, unknownEnumValue(type, std::to_string(number)));
    return number;
  }

  std::vector<const FieldDescriptor*> seen_;  // the keys so far of every open object
  std::tuple<std::vector<double>, std::vector<float>, std::vector<int32_t>, std::vector<int64_t>,
             std::vector<uint32_t>, std::vector<uint64_t>>
      numbers_;
};

}  // namespace

void readJson(std::string json, Message& message) {
  const JsonText text(std::move(json), simdjson::SIMDJSON_PADDING);
  simdjson::ondemand::parser parser;
  try {
    JsonReader reader(text, parser);
    reader.cutLongArrays();
    reader.read(message);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadInput && error.code() != ErrorCode::OverLimit) throw;
    // Reading it in order finds the first error, and its place.
    JsonReader(text, parser).read(message);
  }
}

}  // namespace karat
