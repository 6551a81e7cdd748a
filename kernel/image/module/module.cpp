#include "kernel/image/module/module.h"

#include "kernel/image/module/codecs.h"

namespace karat {

const ImageModule* karatImageModule() {
  static constexpr ImageModule kModule{[](FileFormat format, std::string_view bytes) {
                                         return format == FileFormat::Webp ? openWebp(bytes)
                                                                           : openWithOiio(format, bytes);
                                       },
                                       encodeWithOiio};
  return &kModule;
}

}  // namespace karat
