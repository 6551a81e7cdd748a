// Message -> text. Protobuf's own printer is slow, gives each number a line, and stops at 30 nested groups.
#include "kernel/message/write.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "kernel/base/error.h"
#include "kernel/message/columns.h"

namespace karat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

constexpr size_t kLineWidth = 110;

template <typename Number>
void appendNumber(std::string& out, Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(number)) {
      out += std::isnan(number) ? "\"NaN\"" : number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
      return;
    }
  }
  // ProtoJSON quotes 64-bit integers, which JavaScript would round.
  constexpr bool kQuoted = std::is_integral_v<Number> && sizeof(Number) == 8;
  char digits[32];
  if (kQuoted) out += '"';
  out.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  if (kQuoted) out += '"';
}

// Writes every object and array across lines first, then joins the ones that turn out short.
class JsonWriter {
 public:
  explicit JsonWriter(ZeroValues zeroValues) : zeroValues_(zeroValues) {}

  std::string write(const Message& message) && {
    writeMessage(message);
    out_ += '\n';
    return std::move(out_);
  }

 private:
  struct Opening {
    size_t bracket;
    size_t lineStart;
  };

  void newLine() {
    out_ += '\n';
    lineStart_ = out_.size();
    out_.append(2 * depth_, ' ');
  }

  Opening open(char bracket) {
    out_ += bracket;
    ++depth_;
    return {out_.size() - 1, lineStart_};
  }

  // Plain values share lines; anything else starts its own.
  void separate(const Opening& opening, bool sharesLine) {
    const bool first = out_.size() == opening.bracket + 1;
    if (!first) out_ += ',';
    if (!first && sharesLine && out_.size() - lineStart_ < kLineWidth - 12) {
      out_ += ' ';
    } else {
      newLine();
    }
  }

  void close(const Opening& opening, char bracket) {
    --depth_;
    const size_t room = kLineWidth - std::min(kLineWidth - 2, opening.bracket - opening.lineStart);
    joined_.clear();
    for (size_t at = opening.bracket; at < out_.size() && joined_.size() < room;) {
      if (joined_.ends_with(',')) joined_ += ' ';
      const size_t lineEnd = std::min(out_.find('\n', at), out_.size());
      joined_.append(out_, at, lineEnd - at);
      at = out_.find_first_not_of(' ', lineEnd + 1);
    }
    if (joined_.size() < room) {
      out_.replace(opening.bracket, std::string::npos, joined_);
      lineStart_ = opening.lineStart;
    } else {
      newLine();
    }
    out_ += bracket;
  }

  void writeMessage(const Message& message) {
    const Reflection& reflection = *message.GetReflection();
    const auto& type = *message.GetDescriptor();
    const Opening opening = open('{');
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      const bool given = field.is_repeated() ? reflection.FieldSize(message, &field) > 0
                                             : reflection.HasField(message, &field);
      if (!given && (zeroValues_ == ZeroValues::Omit || field.has_presence())) continue;
      separate(opening, false);
      out_.append("\"").append(field.json_name()).append("\": ");
      if (field.is_map()) {
        writeMap(message, reflection, field);
      } else if (field.is_repeated()) {
        writeArray(message, reflection, field);
      } else {
        writeValue(message, reflection, field, -1);
      }
    }
    close(opening, '}');
  }

  void writeArray(const Message& message, const Reflection& reflection, const FieldDescriptor& field) {
    const Opening opening = open('[');
    const bool numeric = withNumberType(field, [&]<typename Number>(Number) {
      for (const Number number : columnOf<Number>(message, reflection, field)) {
        separate(opening, true);
        appendNumber(out_, number);
      }
    });
    for (int i = 0, size = numeric ? 0 : reflection.FieldSize(message, &field); i < size; ++i) {
      separate(opening, field.cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE);
      writeValue(message, reflection, field, i);
    }
    close(opening, ']');
  }

  void writeMap(const Message& message, const Reflection& reflection, const FieldDescriptor& field) {
    std::map<std::string, const Message*> entries;
    for (int i = 0, size = reflection.FieldSize(message, &field); i < size; ++i) {
      const Message& entry = reflection.GetRepeatedMessage(message, &field, i);
      JsonWriter key(zeroValues_);
      key.writeValue(entry, *entry.GetReflection(), *field.message_type()->map_key(), -1);
      entries[key.out_.starts_with('"') ? key.out_ : '"' + key.out_ + '"'] = &entry;
    }
    const Opening opening = open('{');
    for (const auto& [key, entry] : entries) {
      separate(opening, false);
      out_.append(key).append(": ");
      writeValue(*entry, *entry->GetReflection(), *field.message_type()->map_value(), -1);
    }
    close(opening, '}');
  }

  // A negative index means a singular field. Numeric columns never come here.
  void writeValue(const Message& message, const Reflection& reflection, const FieldDescriptor& field,
                  int index) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return writeMessage(index < 0 ? reflection.GetMessage(message, &field)
                                      : reflection.GetRepeatedMessage(message, &field, index));
      case FieldDescriptor::CPPTYPE_STRING: {
        std::string text = index < 0 ? reflection.GetString(message, &field)
                                     : reflection.GetRepeatedString(message, &field, index);
        if (field.type() == FieldDescriptor::TYPE_BYTES)
          google::protobuf::Base64Escape(std::string(text), &text);
        out_ += jsonString(text);
        return;
      }
      case FieldDescriptor::CPPTYPE_ENUM: {
        const int number = index < 0 ? reflection.GetEnumValue(message, &field)
                                     : reflection.GetRepeatedEnumValue(message, &field, index);
        const auto* known = field.enum_type()->FindValueByNumber(number);
        out_ += known ? jsonString(known->name()) : std::to_string(number);
        return;
      }
      case FieldDescriptor::CPPTYPE_BOOL:
        out_ += (index < 0 ? reflection.GetBool(message, &field)
                           : reflection.GetRepeatedBool(message, &field, index))
                    ? "true"
                    : "false";
        return;
      default:
        withNumberType(field, [&]<typename Number>(Number) {
          appendNumber(out_, numberOf<Number>(message, reflection, field));
        });
    }
  }

  ZeroValues zeroValues_;
  std::string out_;
  std::string joined_;  // kept for its memory
  size_t lineStart_ = 0;
  size_t depth_ = 0;
};

}  // namespace

std::string jsonString(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const size_t valid = google::protobuf::internal::UTF8SpnStructurallyValid({text.data(), text.size()});
    for (const char byte : text.substr(0, valid)) {
      if (byte == '"' || byte == '\\') {
        out.append(1, '\\').append(1, byte);
      } else if (byte == '\n') {
        out += "\\n";
      } else if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7f') {
        out += fmt::format("\\u{:04x}", static_cast<int>(byte));
      } else {
        out += byte;
      }
    }
    if (valid == text.size()) break;
    out += "\\ufffd";
    text.remove_prefix(valid + 1);
  }
  return out += '"';
}

std::string toJson(const Message& message, ZeroValues zeroValues) {
  return JsonWriter(zeroValues).write(message);
}

std::string toBinary(const Message& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    if (!message.SerializeToCodedStream(&coded)) fail(ErrorCode::OverLimit, "a message is at most 2 GiB");
  }
  return bytes;
}

}  // namespace karat
