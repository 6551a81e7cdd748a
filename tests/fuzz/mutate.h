// Changes a message by its schema, so that a fuzzer's inputs get past the parser and reach what lies behind
// it.
#pragma once

#include <functional>
#include <string>

#include "tests/support/dice.h"

namespace google::protobuf {
class Message;
}

namespace karat::test {

// Damages a string or a file in place.
using BytesMutator = std::function<void(std::string&)>;

// Sets, clears, copies or moves one field, somewhere in the message.
void mutate(google::protobuf::Message& message, Dice& dice, const BytesMutator& mutateBytes);

// Gives `message` some part of `donor`, in a place that has the part's type.
void graft(google::protobuf::Message& message, google::protobuf::Message& donor, Dice& dice);

}  // namespace karat::test
