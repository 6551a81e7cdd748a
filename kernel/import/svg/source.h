// A file's bytes -> XML in UTF-8: inflated, decoded, and with its own entities expanded. Lines keep their
// numbers.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace karat::svg {

// Called with the line and the name of an entity that lies in another file, which is then left out.
using OnExternalEntity = std::function<void(size_t line, std::string_view name)>;

std::string readSource(std::string bytes, const OnExternalEntity& onExternalEntity);

// Counts lines up to an offset. It is quick for offsets that come in order.
class LineCounter {
 public:
  size_t lineAt(std::string_view text, size_t offset);

 private:
  size_t offset_ = 0;
  size_t line_ = 1;
};

}  // namespace karat::svg
