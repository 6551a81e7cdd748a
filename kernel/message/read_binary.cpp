// Binary messages, and the check for what Protobuf's parser keeps without understanding it.
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "kernel/base/error.h"
#include "kernel/message/columns.h"
#include "kernel/message/field_path.h"
#include "kernel/message/read.h"

namespace karat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

class ParsedMessageCheck {
 public:
  explicit ParsedMessageCheck(bool requireFinite) : requireFinite_(requireFinite) {}

  void check(const Message& message) { check(message, routeFor(message)); }

 private:
  // The fields of one type that need a look. Finding them anew in each of many items would cost more than
  // looking.
  struct Route {
    const Reflection* reflection = nullptr;
    std::vector<const FieldDescriptor*> fields;
    std::vector<const google::protobuf::OneofDescriptor*> oneofs;
    std::vector<Route*> nested;  // by field index, once met
  };

  Route& routeFor(const Message& message) {
    const auto& type = *message.GetDescriptor();
    const auto [found, fresh] = routes_.try_emplace(&type);
    Route& route = found->second;
    if (!fresh) return route;
    route.reflection = message.GetReflection();
    route.nested.resize(type.field_count());
    for (int i = 0; i < type.real_oneof_decl_count(); ++i) route.oneofs.push_back(type.oneof_decl(i));
    for (int i = 0; i < type.field_count(); ++i) {
      if (matters(*type.field(i)) && !type.field(i)->real_containing_oneof())
        route.fields.push_back(type.field(i));
    }
    return route;
  }

  void check(const Message& message, Route& route) {
    if (const auto& unknown = route.reflection->GetUnknownFields(message); !unknown.empty()) {
      refuseUnknownField(*message.GetDescriptor(), unknown.field(0).number());
    }
    const auto checkField = [&](const FieldDescriptor& field) {
      path_.push_back({&field});
      field.is_repeated() ? checkRepeated(message, route, field) : checkSingular(message, route, field);
      path_.pop_back();
    };
    for (const FieldDescriptor* field : route.fields) checkField(*field);
    for (const auto* oneof : route.oneofs) {
      const FieldDescriptor* field = route.reflection->GetOneofFieldDescriptor(message, oneof);
      if (field && matters(*field)) checkField(*field);
    }
  }

  void checkNested(const Message& nested, Route& outer, const FieldDescriptor& field) {
    Route*& route = outer.nested[field.index()];
    if (!route) route = &routeFor(nested);
    check(nested, *route);
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    fail(ErrorCode::BadInput, "{}{}", pathPrefix(path_), problem);
  }

  [[noreturn]] void refuseUnknownField(const google::protobuf::Descriptor& type, int number) {
    if (const FieldDescriptor* known = type.FindFieldByNumber(number)) {
      path_.push_back({known});
      refuse("the field has the wrong wire type");
    }
    refuse(fmt::format("unknown field number {} in {}; a newer version of Karat may know it", number,
                       type.full_name()));
  }

  bool matters(const FieldDescriptor& field) const {
    const auto type = field.cpp_type();
    return type == FieldDescriptor::CPPTYPE_MESSAGE || type == FieldDescriptor::CPPTYPE_ENUM ||
           (requireFinite_ &&
            (type == FieldDescriptor::CPPTYPE_DOUBLE || type == FieldDescriptor::CPPTYPE_FLOAT));
  }

  void checkEnum(const FieldDescriptor& field, int number) const {
    const auto& type = *field.enum_type();
    // Most enums count up from zero, which spares the look-up.
    if (number >= 0 && number < type.value_count() && type.value(number)->number() == number) return;
    if (!type.FindValueByNumber(number)) refuse(unknownEnumValue(type, std::to_string(number)));
  }

  void checkFinite(double number) const {
    if (!std::isfinite(number)) refuse(fmt::format("expected a finite number, not {}", number));
  }

  void checkSingular(const Message& message, Route& route, const FieldDescriptor& field) {
    const Reflection& reflection = *route.reflection;
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      if (reflection.HasField(message, &field))
        checkNested(reflection.GetMessage(message, &field), route, field);
    } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
      checkEnum(field, reflection.GetEnumValue(message, &field));
    } else {
      withNumberType(
          field, [&]<typename Number>(Number) { checkFinite(numberOf<Number>(message, reflection, field)); });
    }
  }

  void checkRepeated(const Message& message, Route& route, const FieldDescriptor& field) {
    const Reflection& reflection = *route.reflection;
    const bool numeric = withNumberType(field, [&]<typename Number>(Number) {
      const auto column = columnOf<Number>(message, reflection, field);
      const auto bad = std::ranges::find_if_not(column, [](Number number) { return std::isfinite(number); });
      path_.back().index = static_cast<int>(bad - column.begin());
      if (bad != column.end()) checkFinite(*bad);
    });
    // Reflection would first copy a map into a list of entries.
    if (numeric || (field.is_map() && !matters(*field.message_type()->map_value()))) return;
    for (int i = 0, size = reflection.FieldSize(message, &field); i < size; ++i) {
      path_.back().index = i;
      if (field.cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
        checkEnum(field, reflection.GetRepeatedEnumValue(message, &field, i));
      } else {
        checkNested(reflection.GetRepeatedMessage(message, &field, i), route, field);
      }
    }
  }

  bool requireFinite_;
  std::vector<FieldStep> path_;
  std::unordered_map<const google::protobuf::Descriptor*, Route> routes_;
};

}  // namespace

void requireKnown(const Message& message) { ParsedMessageCheck(false).check(message); }

void readBinary(std::string_view bytes, Message& message) {
  if (bytes.size() > std::numeric_limits<int>::max())
    fail(ErrorCode::OverLimit, "a message is at most 2 GiB");
  const google::protobuf::LogSilencer quiet;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    fail(ErrorCode::BadInput, "not a binary {}: it is truncated, damaged, or nested deeper than {} messages",
         message.GetTypeName(), kMostMessageDepth);
  }
  ParsedMessageCheck(true).check(message);
}

}  // namespace karat
