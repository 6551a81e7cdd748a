#include "kernel/image/module_loader.h"

#include <sanitizer/lsan_interface.h>

#include <filesystem>
#include <optional>
#include <utility>

#include "kernel/base/allowance.h"
#include "kernel/base/prefix.h"
#include "kernel/base/shared_library.h"
#include "kernel/image/screening.h"

namespace karat {
namespace {

class ModuleReader : public ImageReader {
 public:
  ModuleReader(FileFormat format, std::string_view bytes)
      : opening_(screenHeader(format, bytes)), decoder_(imageModule().open(format, bytes)) {
    info_ = decoder_->info;
    requireSizeWithinLimits(info_);
    if (!decoder_->icc.empty()) info_.profile = ColourProfile::fromIcc(decoder_->icc);
  }

  FrameView read(uint32_t rows, uint8_t* storage) override {
    checkpoint();
    if (!working_) working_.emplace(decoder_->workingBytes);
    decoder_->read(std::exchange(nextRow_, nextRow_ + rows), rows, storage);
    return bandAt(info_, rows, storage);
  }

 private:
  MemoryCharge opening_;
  std::optional<MemoryCharge> working_;
  std::unique_ptr<ModuleDecoder> decoder_;
  uint32_t nextRow_ = 0;
};

}  // namespace

const ImageModule& imageModule() {
  static const ImageModule& loaded = []() -> const ImageModule& {
    // What its libraries set up as they load serves all requests, and some of it they never free.
    const AllowanceScope unmetered(nullptr);
#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler unreported;
#endif
    const SharedLibrary module((installPrefix() / "lib/karat/karat_image_module.so").c_str(),
                               "EXR, TIFF, JPEG and WebP need a module");
    decltype(&karatImageModule) entry = nullptr;
    module.find("karatImageModule", entry);
    return *entry();
  }();
  return loaded;
}

std::unique_ptr<ImageReader> openWithModule(FileFormat format, std::string_view bytes) {
  auto reader = std::make_unique<ModuleReader>(format, bytes);
  if (format == FileFormat::Tiff) verifyTiffChecksums(bytes);
  return reader;
}

}  // namespace karat
