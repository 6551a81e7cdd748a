// Planning takes one thread, and in a long list most of its time would go to fetching items from memory. So
// all threads first look for the items that are just one step, which the planner then need not read.
#pragma once

#include <vector>

#include "kernel/scene/plan.h"

namespace karat {

struct PlainItem {
  v1::Item::KindCase kind = v1::Item::KIND_NOT_SET;  // lines, quads or a path; otherwise it is not plain
  uint32_t instances = 0;
};

// One for each item, or none if the list is short or under a camera.
std::vector<PlainItem> findPlainItems(const google::protobuf::RepeatedPtrField<v1::Item>& items,
                                      const Place& place);

}  // namespace karat
