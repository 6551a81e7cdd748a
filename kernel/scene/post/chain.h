// A post chain -> passes from the drawn target to the frame.
#pragma once

#include "kernel/scene/pass_list.h"
#include "kernel/scene/post/finish.h"

namespace karat {

// Adds nothing if the drawn target is already the frame.
void addPostPasses(const Finish& finish, uint32_t drawn, bool opaque, PassList& passes);

}  // namespace karat
