// Numeric fields by reflection, with their C++ type, so that a column is one plain array.
#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <span>
#include <type_traits>

namespace karat {

// Calls visit(Number{}) and returns true if the field holds integers or floating-point numbers.
template <typename Visit>
bool withNumberType(const google::protobuf::FieldDescriptor& field, const Visit& visit) {
  using google::protobuf::FieldDescriptor;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      visit(double{});
      return true;
    case FieldDescriptor::CPPTYPE_FLOAT:
      visit(float{});
      return true;
    case FieldDescriptor::CPPTYPE_INT32:
      visit(int32_t{});
      return true;
    case FieldDescriptor::CPPTYPE_INT64:
      visit(int64_t{});
      return true;
    case FieldDescriptor::CPPTYPE_UINT32:
      visit(uint32_t{});
      return true;
    case FieldDescriptor::CPPTYPE_UINT64:
      visit(uint64_t{});
      return true;
    default:
      return false;
  }
}

// The replacement that Protobuf offers for these two makes a virtual call for each element.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

template <typename Number>
google::protobuf::RepeatedField<Number>& mutableColumn(google::protobuf::Message& message,
                                                       const google::protobuf::Reflection& reflection,
                                                       const google::protobuf::FieldDescriptor& field) {
  return *reflection.MutableRepeatedField<Number>(&message, &field);
}

template <typename Number>
std::span<const Number> columnOf(const google::protobuf::Message& message,
                                 const google::protobuf::Reflection& reflection,
                                 const google::protobuf::FieldDescriptor& field) {
  const auto& column = reflection.GetRepeatedField<Number>(message, &field);
  return {column.data(), static_cast<size_t>(column.size())};
}

#pragma GCC diagnostic pop

// The getter and setter of a singular field.
template <typename Number>
constexpr auto accessorsOf() {
  using google::protobuf::Reflection;
  if constexpr (std::is_same_v<Number, double>)
    return std::pair{&Reflection::GetDouble, &Reflection::SetDouble};
  if constexpr (std::is_same_v<Number, float>) return std::pair{&Reflection::GetFloat, &Reflection::SetFloat};
  if constexpr (std::is_same_v<Number, int32_t>)
    return std::pair{&Reflection::GetInt32, &Reflection::SetInt32};
  if constexpr (std::is_same_v<Number, int64_t>)
    return std::pair{&Reflection::GetInt64, &Reflection::SetInt64};
  if constexpr (std::is_same_v<Number, uint32_t>)
    return std::pair{&Reflection::GetUInt32, &Reflection::SetUInt32};
  if constexpr (std::is_same_v<Number, uint64_t>)
    return std::pair{&Reflection::GetUInt64, &Reflection::SetUInt64};
}

template <typename Number>
Number numberOf(const google::protobuf::Message& message, const google::protobuf::Reflection& reflection,
                const google::protobuf::FieldDescriptor& field) {
  return (reflection.*accessorsOf<Number>().first)(message, &field);
}

template <typename Number>
void storeNumber(google::protobuf::Message& message, const google::protobuf::Reflection& reflection,
                 const google::protobuf::FieldDescriptor& field, Number number) {
  (reflection.*accessorsOf<Number>().second)(&message, &field, number);
}

}  // namespace karat
