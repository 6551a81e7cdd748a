// A message that is passed on without a copy, and that may live in an arena of its own. There a scene of many
// items is made in half the time, and freed at once. Moving a plain message out of an arena would copy it.
#pragma once

#include <google/protobuf/arena.h>

#include <memory>
#include <utility>

#include "kernel/base/buffer.h"

namespace karat {

// For an arena whose blocks are recycled as Buffers are.
inline google::protobuf::ArenaOptions recyclingArena() {
  // A block starts with its owner, which is left out of the sizes so that they stay powers of two.
  using Owner = std::shared_ptr<void>;
  google::protobuf::ArenaOptions options;
  options.start_block_size = (size_t{4} << 10) - sizeof(Owner);
  options.max_block_size = (size_t{2} << 20) - sizeof(Owner);
  options.block_alloc = [](size_t bytes) -> void* {
    Owner block = allocateRecycled(sizeof(Owner) + bytes);
    void* const start = block.get();
    return new (start) Owner(std::move(block)) + 1;
  };
  options.block_dealloc = [](void* memory, size_t /*bytes*/) {
    const Owner block = std::move(static_cast<Owner*>(memory)[-1]);
  };
  return options;
}

template <typename Message>
class Owned {
 public:
  // An empty one in an arena. It can borrow a part with unsafe_arena_set_allocated_*, and need not give it
  // back.
  Owned()
      : arena_(std::make_unique<google::protobuf::Arena>(recyclingArena())),
        message_(google::protobuf::Arena::CreateMessage<Message>(arena_.get())) {}
  // It stays on the heap.
  Owned(Message message) : onHeap_(std::make_unique<Message>(std::move(message))), message_(onHeap_.get()) {}

  Message* get() const { return message_; }
  Message& operator*() const { return *message_; }
  Message* operator->() const { return message_; }

 private:
  std::unique_ptr<google::protobuf::Arena> arena_;
  std::unique_ptr<Message> onHeap_;
  Message* message_;
};

}  // namespace karat
