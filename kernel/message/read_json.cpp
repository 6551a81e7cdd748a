// ProtoJSON -> message. simdjson walks the text once, and reflection stores each value as it comes.
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/strutil.h>
#include <simdjson.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "kernel/base/error.h"
#include "kernel/message/columns.h"
#include "kernel/message/field_path.h"
#include "kernel/message/json_text.h"
#include "kernel/message/read.h"

namespace karat {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;
using JsonValue = simdjson::ondemand::value;

const char* startOf(JsonValue& value) { return value.raw_json_token().data(); }

template <typename Number>
bool parseWhole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

const char* firstInvalidUtf8(std::string_view text) {
  const auto isAscii = [](char byte) { return (byte & 0x80) == 0; };
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();;) {
    const char* run = std::find_if_not(at, end, isAscii);
    at = std::find_if(run, end, isAscii);
    if (run == end || !simdjson::validate_utf8(run, at - run)) return run;
  }
}

class JsonReader {
 public:
  explicit JsonReader(std::string json) : text_(std::move(json), simdjson::SIMDJSON_PADDING) {}

  void read(Message& message) {
    const std::string_view text = text_.view();
    const auto error =
        parser_.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING).get(document_);
    if (error == simdjson::UTF8_ERROR) text_.failAt(firstInvalidUtf8(text), "the text is not valid UTF-8");
    if (error == simdjson::UNCLOSED_STRING || error == simdjson::UNESCAPED_CHARS) text_.failAtBrokenString();
    const char* first = text_.skipSpace(text.data());
    if (*first != '{') text_.failExpecting(first, "a JSON object");
    if (error) fail(ErrorCode::OverLimit, "cannot read the JSON: {}", simdjson::error_message(error));

    JsonValue root;
    if (document_.get_value().get(root)) text_.failExpecting(text_.end(), "'}'");
    readMessage(root, message);
    if (nextToken() != text_.end()) text_.failExpecting(nextToken(), "the end of the text");
  }

 private:
  const char* nextToken() {
    const char* at = nullptr;
    return document_.current_location().get(at) ? text_.end() : at;
  }

  [[noreturn]] void refuse(const char* at, std::string_view problem,
                           ErrorCode code = ErrorCode::BadInput) const {
    fail(code, "{}{} ({})", pathPrefix(path_), problem, text_.place(at));
  }

  // For a value that would not be read as `expected`: it is of another type, or no JSON at all.
  [[noreturn]] void refuseType(const char* at, std::string_view expected) const {
    const std::string_view word = text_.wordAt(at);
    std::string found;
    double number = 0;
    if (*at == '"' || *at == '[' || *at == '{') {
      found = *at == '"' ? "a string" : *at == '[' ? "an array" : "an object";
    } else if (word == "null" || word == "true" || word == "false" || parseWhole(word, number)) {
      found = word.substr(0, 40);
    } else if (at == text_.end() || std::string_view(",:]}").find(*at) != std::string_view::npos) {
      text_.failExpecting(at, "a value");
    } else {
      found = quotedExcerpt(word);
    }
    refuse(at, fmt::format("expected {}, not {}", expected, found));
  }

  // Calls visit(key, where the key starts, value).
  template <typename Visit>
  void forEachMember(JsonValue& value, const Visit& visit) {
    const char* const opening = startOf(value);
    simdjson::ondemand::object object;
    if (value.get_object().get(object)) refuseType(opening, "an object");
    const char* separator = opening;
    for (auto result : object) {
      if (separator != opening && *separator != ',') text_.failExpecting(separator, "',' or '}'");
      const char* const keyStart = text_.skipSpace(separator + 1);
      if (*keyStart != '"') text_.failExpecting(keyStart, "a name in double quotes");
      simdjson::ondemand::field member;
      std::string_view key;
      if (std::move(result).get(member)) text_.failAt(keyStart, "expected ':' after this name");
      if (member.unescaped_key().get(key)) text_.failAt(keyStart, "this name has a bad escape");
      visit(key, keyStart, member.value());
      separator = nextToken();
    }
  }

  template <typename Visit>
  void forEachElement(JsonValue& value, const Visit& visit) {
    const char* separator = startOf(value);
    simdjson::ondemand::array array;
    if (value.get_array().get(array)) refuseType(separator, "an array");
    const size_t step = path_.size() - 1;
    int index = 0;
    for (auto result : array) {
      if (result.error()) text_.failExpecting(separator, "',' or ']'");
      path_[step].index = index++;
      visit(result.value_unsafe());
      separator = nextToken();
    }
  }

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

  static bool consumeNull(JsonValue& value) {
    bool isNull = false;
    return !value.is_null().get(isNull) && isNull;
  }

  void readField(JsonValue& value, Message& message, const Reflection& reflection,
                 const FieldDescriptor& field) {
    if (field.is_map()) return readMap(value, message, reflection, field);
    if (!field.is_repeated()) return readValue(value, message, reflection, field);
    const bool numeric = withNumberType(field, [&]<typename Number>(Number) {
      readColumn(value, mutableColumn<Number>(message, reflection, field));
    });
    if (!numeric)
      forEachElement(value, [&](JsonValue& element) { readValue(element, message, reflection, field); });
  }

  // Nearly all of a large scene passes through here.
  template <typename Number>
  [[gnu::flatten]] void readColumn(JsonValue& value, google::protobuf::RepeatedField<Number>& column) {
    // Counting commas first costs less than growing, which would touch twice the memory.
    std::string_view rest(startOf(value), text_.end());
    rest = rest.substr(0, rest.find(']'));
    if (rest.size() > 1) column.Reserve(static_cast<int>(std::ranges::count(rest, ',')) + 1);
    forEachElement(value, [&](JsonValue& element) { column.Add(readNumber<Number>(element)); });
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

  std::string_view readString(JsonValue& value) {
    const char* const at = startOf(value);
    std::string_view text;
    if (*at != '"') refuseType(at, "a string");
    if (value.get_string().get(text)) refuse(at, "the string has a bad escape");
    return text;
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

  template <typename Number>
  Number readNumber(JsonValue& value) {
    if constexpr (std::is_same_v<Number, double>) {
      double number = 0;
      if (!value.get_double().get(number)) return number;
    } else if constexpr (std::is_integral_v<Number>) {
      int64_t number = 0;
      if (!value.get_int64().get(number)) {
        return std::in_range<Number>(number) ? static_cast<Number>(number)
                                             : readNumberSlowly<Number>(value, true);
      }
    }
    return readNumberSlowly<Number>(value, false);
  }

  // ProtoJSON also allows a number in quotes, and an integer written as 1.0 or 1e3.
  template <typename Number>
  [[gnu::noinline]] Number readNumberSlowly(JsonValue& value, bool consumed) {
    const char* const at = startOf(value);
    if (*at == '"') return numberFromText<Number>(readString(value), at);
    if (!consumed && value.get_double().error()) {
      refuseType(at, std::is_integral_v<Number> ? "an integer" : "a finite number");
    }
    return numberFromText<Number>(text_.wordAt(at), at);
  }

  template <typename Number>
  Number numberFromText(std::string_view text, const char* at) const {
    using Limits = std::numeric_limits<Number>;
    Number number{};
    if (parseWhole(text, number) && std::isfinite(static_cast<double>(number))) return number;
    double real = 0;
    if constexpr (std::is_integral_v<Number>) {
      // From 2^53 on, a double no longer tells which integer was meant.
      if (parseWhole(text, real) && real == std::floor(real) && std::abs(real) < 0x1p53 &&
          std::in_range<Number>(static_cast<int64_t>(real))) {
        return static_cast<Number>(real);
      }
      refuse(at, fmt::format("expected an integer from {} to {}, not {}", Limits::min(), Limits::max(),
                             quotedExcerpt(text)));
    } else {
      // Too small for a float is zero; only too large is wrong.
      if (parseWhole(text, real) && std::abs(real) < 1) return static_cast<Number>(real);
      refuse(at, fmt::format("expected a finite number, not {}", quotedExcerpt(text)));
    }
  }

  JsonText text_;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
  std::vector<FieldStep> path_;
  std::vector<const FieldDescriptor*> seen_;  // the keys so far of every open object
};

}  // namespace

void readJson(std::string json, Message& message) {
  message.Clear();
  JsonReader(std::move(json)).read(message);
}

}  // namespace karat
