// JSON's own syntax, with errors that name a field and a place. simdjson walks the text once. A long array is
// cut into pieces, which threads read as documents of their own.
#pragma once

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "kernel/base/error.h"
#include "kernel/base/parallel.h"
#include "kernel/message/field_path.h"
#include "kernel/message/json_text.h"

namespace karat {

using JsonValue = simdjson::ondemand::value;

inline const char* startOf(JsonValue& value) { return value.raw_json_token().data(); }

template <typename Number>
bool parseWhole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

inline const char* firstInvalidUtf8(std::string_view text) {
  const auto isAscii = [](char byte) { return (byte & 0x80) == 0; };
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();;) {
    const char* run = std::find_if_not(at, end, isAscii);
    at = std::find_if(run, end, isAscii);
    if (run == end || !simdjson::validate_utf8(run, at - run)) return run;
  }
}

// `elements` end with the comma or bracket that follows them, and perhaps with spaces.
inline std::string asArray(std::string_view elements) {
  elements = elements.substr(0, elements.find_last_of(",]"));
  std::string array;
  array.reserve(elements.size() + 2 + simdjson::SIMDJSON_PADDING);
  array.append("[").append(elements).append("]");
  return array;
}

// Of a long array. It ends where the next begins.
struct ArrayPiece {
  const char* begin;
  int firstIndex;
};

class JsonWalker {
 public:
  JsonWalker(const JsonText& text, simdjson::ondemand::parser& parser) : text_(text), parser_(parser) {}

  // If that fails, pieces cannot say where.
  void cutLongArrays() { pieceBytes_ = 64 << 10; }

 protected:
  JsonValue open(char bracket) {
    const std::string_view text = text_.view();
    const auto error =
        parser_.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING).get(document_);
    if (error == simdjson::UTF8_ERROR) text_.failAt(firstInvalidUtf8(text), "the text is not valid UTF-8");
    if (error == simdjson::UNCLOSED_STRING || error == simdjson::UNESCAPED_CHARS) text_.failAtBrokenString();
    const char* first = text_.skipSpace(text.data());
    if (*first != bracket) text_.failExpecting(first, "a JSON object");
    if (error) fail(ErrorCode::OverLimit, "cannot read the JSON: {}", simdjson::error_message(error));
    JsonValue root;
    if (document_.get_value().get(root)) text_.failExpecting(text_.end(), "'}'");
    return root;
  }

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

  [[noreturn]] void refuseMember(const char* separator, bool first) const {
    if (!first && *separator != ',') text_.failExpecting(separator, "',' or '}'");
    const char* const keyStart = text_.skipSpace(separator + 1);
    if (*keyStart != '"') text_.failExpecting(keyStart, "a name in double quotes");
    text_.failAt(keyStart, "expected ':' after this name");
  }

  // Calls visit(key, where the key starts, value).
  template <typename Visit>
  void forEachMember(JsonValue& value, const Visit& visit) {
    const char* const opening = startOf(value);
    simdjson::ondemand::object object;
    if (value.get_object().get(object)) refuseType(opening, "an object");
    const char* separator = opening;
    for (auto result : object) {
      simdjson::ondemand::field member;
      if (std::move(result).get(member)) refuseMember(separator, separator == opening);
      const char* const keyStart = member.key().raw() - 1;
      std::string_view key;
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

  // Visits all of a short array, and returns nothing. Of a long one it returns the pieces after the first,
  // and then their end.
  template <typename Visit>
  std::vector<ArrayPiece> forFirstPiece(JsonValue& value, const Visit& visit) {
    // A few large elements, such as layers, are better cut up within.
    constexpr int kFewestInFirst = 16;
    std::vector<ArrayPiece> pieces;
    const char* begin = startOf(value);
    int count = 0;
    forEachElement(value, [&](JsonValue& element) {
      if (startOf(element) - begin >= pieceBytes_ && count >= kFewestInFirst)
        pieces.push_back({begin = startOf(element), count});
      if (pieces.empty()) visit(element);
      ++count;
    });
    if (!pieces.empty()) pieces.push_back({nextToken(), count});
    return pieces;
  }

  // Calls visit(a Reader, element, index), on any thread.
  template <typename Reader, typename Visit>
  void forLaterPieces(const std::vector<ArrayPiece>& pieces, const Visit& visit) const {
    parallelFor(pieces.size() - 1, 2, [&](size_t begin, size_t end) {
      simdjson::ondemand::parser parser;
      for (size_t i = begin; i < end; ++i) {
        const JsonText text(asArray({pieces[i].begin, pieces[i + 1].begin}), simdjson::SIMDJSON_PADDING);
        Reader reader(text, parser);
        reader.path_ = path_;
        JsonValue array = reader.open('[');
        int index = pieces[i].firstIndex;
        // Damaged text may skip as one number of elements, and read as another.
        const auto requireCount = [&](bool right) {
          if (!right) fail(ErrorCode::BadInput, "the array is damaged");
        };
        reader.forEachElement(array, [&](JsonValue& element) {
          requireCount(index < pieces[i + 1].firstIndex);
          visit(reader, element, index++);
        });
        requireCount(index == pieces[i + 1].firstIndex && reader.nextToken() == text.end());
      }
    });
  }

  static bool consumeNull(JsonValue& value) {
    bool isNull = false;
    return !value.is_null().get(isNull) && isNull;
  }

  std::string_view readString(JsonValue& value) {
    const char* const at = startOf(value);
    std::string_view text;
    if (*at != '"') refuseType(at, "a string");
    if (value.get_string().get(text)) refuse(at, "the string has a bad escape");
    return text;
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

  const JsonText& text_;
  simdjson::ondemand::parser& parser_;
  ptrdiff_t pieceBytes_ = PTRDIFF_MAX;
  simdjson::ondemand::document document_;
  std::vector<FieldStep> path_;
};

}  // namespace karat
