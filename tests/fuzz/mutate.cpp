#include "tests/fuzz/mutate.h"

#include <google/protobuf/message.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace karat::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

template <typename T>
T anyOf(const std::vector<T>& choices, Dice& dice) {
  return choices[dice.below(static_cast<uint32_t>(choices.size()))];
}

std::vector<const FieldDescriptor*> fieldsSetIn(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

void listParts(Message& message, std::vector<Message*>& parts) {
  parts.push_back(&message);
  const auto& access = *message.GetReflection();
  for (const FieldDescriptor* field : fieldsSetIn(message)) {
    if (!field->message_type()) continue;
    if (!field->is_repeated()) listParts(*access.MutableMessage(&message, field), parts);
    for (int i = 0; field->is_repeated() && i < access.FieldSize(message, field); ++i)
      listParts(*access.MutableRepeatedMessage(&message, field, i), parts);
  }
}

std::vector<Message*> partsOf(Message& message) {
  std::vector<Message*> parts;
  listParts(message, parts);
  return parts;
}

// Faults gather at the edges of ranges, which random bits almost never hit.
double mutatedNumber(double number, Dice& dice) {
  const double sign = dice.oneIn(4) ? -1 : 1;
  switch (dice.below(6)) {
    case 0:
      return sign * dice.pick({0.0, 0.5, 1.0, 2.0, 90.0, 255.0, 360.0, 16384.0, 1e6, 1e9, 1e12, 1e15, 1e300});
    case 1:
      return sign * dice.pick({5e-324, 1e-300, 1e-38, 1e-15, 1e-9, 1e-6, 1e-3});
    case 2:
      return std::clamp(sign * number * std::exp2(dice.between(-30, 30)), -1e308, 1e308);
    case 3:
      return number + sign * dice.pick({1e-12, 1e-6, 0.5, 1.0});
    default:
      return sign * dice.between(0, dice.pick({1.0, 16.0, 300.0}));
  }
}

uint32_t mutatedInteger(uint32_t number, Dice& dice) {
  return dice.pick<uint32_t>({0, 1, 2, 4, number + 1, number - 1, dice.below(16), dice.below(300),
                              dice.word(), 1U << dice.below(32), UINT32_MAX});
}

class FieldMutation {
 public:
  FieldMutation(Message& message, const FieldDescriptor* field, Dice& dice, const BytesMutator& mutateBytes)
      : message_(message),
        access_(*message.GetReflection()),
        field_(field),
        dice_(dice),
        mutateBytes_(mutateBytes) {}

  void apply() {
    const int size = field_->is_repeated() ? access_.FieldSize(message_, field_) : 0;
    if (dice_.oneIn(12)) return access_.ClearField(&message_, field_);
    if (size > 0 && dice_.oneIn(6)) {
      access_.SwapElements(&message_, field_, static_cast<int>(dice_.below(size)), size - 1);
      if (dice_.oneIn(2)) access_.RemoveLast(&message_, field_);
      return;
    }
    if (size > 0 && !dice_.oneIn(4)) return change(static_cast<int>(dice_.below(size)));
    // Columns grow by whole points.
    for (int added = field_->is_packed() ? dice_.pick({1, 2, 3, 4, 6}) : 1; added > 0; --added)
      change(kAppend);
  }

 private:
  static constexpr int kAppend = -1;

  // Reflection has four methods for each type.
#define KARAT_CHANGE(Type, changed)                                                                \
  {                                                                                                \
    using Value = decltype(access_.Get##Type(message_, field_));                                   \
    if (!field_->is_repeated())                                                                    \
      return access_.Set##Type(&message_, field_, changed(access_.Get##Type(message_, field_)));   \
    if (index == kAppend) return access_.Add##Type(&message_, field_, changed(Value{}));           \
    return access_.SetRepeated##Type(&message_, field_, index,                                     \
                                     changed(access_.GetRepeated##Type(message_, field_, index))); \
  }

  void change(int index) {
    const auto real = [&](auto old) {
      constexpr double kMost = std::numeric_limits<decltype(old)>::max();
      return static_cast<decltype(old)>(std::clamp(mutatedNumber(old, dice_), -kMost, kMost));
    };
    const auto whole = [&](auto old) {
      return static_cast<decltype(old)>(mutatedInteger(static_cast<uint32_t>(old), dice_));
    };
    const auto choice = [&](int /*old*/) {
      return field_->enum_type()
          ->value(static_cast<int>(dice_.below(field_->enum_type()->value_count())))
          ->number();
    };
    switch (field_->cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        KARAT_CHANGE(Double, real)
      case FieldDescriptor::CPPTYPE_FLOAT:
        KARAT_CHANGE(Float, real)
      case FieldDescriptor::CPPTYPE_INT32:
        KARAT_CHANGE(Int32, whole)
      case FieldDescriptor::CPPTYPE_UINT32:
        KARAT_CHANGE(UInt32, whole)
      case FieldDescriptor::CPPTYPE_INT64:
        KARAT_CHANGE(Int64, whole)
      case FieldDescriptor::CPPTYPE_UINT64:
        KARAT_CHANGE(UInt64, whole)
      case FieldDescriptor::CPPTYPE_BOOL:
        KARAT_CHANGE(Bool, !)
      case FieldDescriptor::CPPTYPE_ENUM:
        KARAT_CHANGE(EnumValue, choice)
      case FieldDescriptor::CPPTYPE_STRING:
        KARAT_CHANGE(String, mutatedText)
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return changePart(index);
    }
  }
#undef KARAT_CHANGE

  std::string mutatedText(std::string text) {
    if (field_->type() == FieldDescriptor::TYPE_STRING && (text.empty() || dice_.oneIn(4))) {
      return dice_.pick({"#38bdf8", "#f59e0b80", "transparent", "hsl(20 50% 50% / .5)", "font", "image",
                         "mono", "M1 1C90 0 0 90 60 60A9 5 3 1 0 7 7z",
                         "Afflé \u05d0\u0644\u0627 \u4e2d\U0001f600\n\tx"});
    }
    mutateBytes_(text);
    return text;
  }

  void changePart(int index) {
    Message* part = nullptr;
    if (field_->is_repeated()) {
      part = access_.AddMessage(&message_, field_);
      if (index != kAppend) part->CopyFrom(access_.GetRepeatedMessage(message_, field_, index));
    } else {
      part = access_.MutableMessage(&message_, field_);
    }
    if (!dice_.oneIn(4)) mutate(*part, dice_, mutateBytes_);
  }

  Message& message_;
  const google::protobuf::Reflection& access_;
  const FieldDescriptor* field_;
  Dice& dice_;
  const BytesMutator& mutateBytes_;
};

}  // namespace

void mutate(Message& message, Dice& dice, const BytesMutator& mutateBytes) {
  Message& part = *anyOf(partsOf(message), dice);
  const auto& type = *part.GetDescriptor();
  if (type.field_count() == 0) return;
  const std::vector<const FieldDescriptor*> set = fieldsSetIn(part);
  const FieldDescriptor* field = set.empty() || dice.oneIn(3)
                                     ? type.field(static_cast<int>(dice.below(type.field_count())))
                                     : anyOf(set, dice);
  FieldMutation(part, field, dice, mutateBytes).apply();
}

void graft(Message& message, Message& donor, Dice& dice) {
  const Message& gift = *anyOf(partsOf(donor), dice);
  std::vector<Message*> places = partsOf(message);
  std::erase_if(places, [&](const Message* place) { return place->GetDescriptor() != gift.GetDescriptor(); });
  if (places.empty()) return;
  Message& place = *anyOf(places, dice);
  dice.oneIn(2) ? place.CopyFrom(gift) : place.MergeFrom(gift);
}

}  // namespace karat::test
