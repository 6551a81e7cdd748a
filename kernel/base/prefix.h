// Where Karat's own files lie, in the build tree and once installed alike.
#pragma once

#include <filesystem>

namespace karat {

// The folder above the bin/ or lib/ from which this code was loaded.
const std::filesystem::path& installPrefix();

}  // namespace karat
