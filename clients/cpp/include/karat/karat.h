// Karat's C++ client. It needs C++17, and no headers but the standard library's.
#pragma once

#include "golden.h"
#include "renderer.h"

// The names are declared one level down, apart from the engine's own.
namespace karat {
using namespace api;
}
