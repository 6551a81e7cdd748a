// Included before all else. Under ThreadSanitizer, Protobuf's maps would gain fields that the packaged
// library does not know of.
#pragma once

// The standard library must still see the macro, and takes note of it here.
#include <cstddef>

#pragma push_macro("__SANITIZE_THREAD__")
#undef __SANITIZE_THREAD__
#include <google/protobuf/map_field.h>
#pragma pop_macro("__SANITIZE_THREAD__")
