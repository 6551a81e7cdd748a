// EXR, TIFF and JPEG through OpenImageIO, in memory and with samples left as the file has them.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/image/module/codecs.h"

namespace karat {
namespace {

using OIIO::TypeDesc;

struct Plugin {
  const char* label;
  const char* name;  // picks the plug-in, and stands for a file name; no such file is touched
};

Plugin pluginFor(FileFormat format) {
  if (format == FileFormat::Exr) return {"EXR", "openexr"};
  return format == FileFormat::Tiff ? Plugin{"TIFF", "tiff"} : Plugin{"JPEG", "jpeg"};
}

TypeDesc sampleType(PixelFormat format) {
  if (format == PixelFormat::Rgba8) return TypeDesc::UINT8;
  if (format == PixelFormat::RgbaHalf) return TypeDesc::HALF;
  return format == PixelFormat::Rgba16 ? TypeDesc::UINT16 : TypeDesc::FLOAT;
}

PixelFormat formatHolding(const OIIO::ImageSpec& spec) {
  for (int channel = 0; channel < spec.nchannels; ++channel) {
    const TypeDesc type = spec.channelformat(channel);
    const std::array<TypeDesc, 4> held{TypeDesc::UINT8, TypeDesc::UINT16, TypeDesc::HALF, TypeDesc::FLOAT};
    if (std::ranges::count(held, type) == 0) {
      fail(ErrorCode::BadInput, "its samples are of type {}, which Karat cannot compare at full depth",
           type.c_str());
    }
  }
  if (spec.format == TypeDesc::UINT8) return PixelFormat::Rgba8;
  return spec.format == TypeDesc::UINT16 ? PixelFormat::Rgba16 : PixelFormat::RgbaFloat;
}

constexpr int kAbsent = -1;

// For each of R, G, B and A, which of the file's channels holds it.
std::array<int, 4> channelSources(const OIIO::ImageSpec& spec) {
  const std::vector<std::string>& names = spec.channelnames;
  const bool hasAlpha = spec.nchannels > 1 && spec.alpha_channel == spec.nchannels - 1;
  const int colours = spec.nchannels - (hasAlpha ? 1 : 0);
  const int alpha = hasAlpha ? colours : kAbsent;
  if (colours == 1) return {0, 0, 0, alpha};
  // Blender and others put a layer's name in front: "ViewLayer.Combined.R".
  const auto named = [&](int channel, const char* name) {
    return OIIO::Strutil::iequals(names[channel].substr(names[channel].rfind('.') + 1), name);
  };
  if (colours == 3 && named(0, "R") && named(1, "G") && named(2, "B")) return {0, 1, 2, alpha};
  fail(ErrorCode::BadInput, "it has the channels {}, and Karat reads only grey or RGB, with or without alpha",
       OIIO::Strutil::join(names, ", "));
}

class OiioDecoder : public ModuleDecoder {
 public:
  OiioDecoder(FileFormat format, std::string_view bytes)
      : plugin_(pluginFor(format)), memory_(const_cast<char*>(bytes.data()), bytes.size()) {
    OIIO::ImageSpec settings;
    settings["oiio:UnassociatedAlpha"] = 1;
    input_ = OIIO::ImageInput::create(plugin_.name);
    if (!input_) fail(ErrorCode::Fault, "OpenImageIO cannot read {}: {}", plugin_.label, OIIO::geterror());
    input_->set_ioproxy(&memory_);
    check(input_->open(plugin_.name, spec_, settings));
    requireOnePicture();

    sources_ = channelSources(spec_);
    info = {static_cast<uint32_t>(spec_.width), static_cast<uint32_t>(spec_.height), formatHolding(spec_)};
    info.premultiplied = sources_[3] != kAbsent && spec_.get_int_attribute("oiio:UnassociatedAlpha") == 0;
    readTags();
  }

  void read(uint32_t top, uint32_t rows, uint8_t* storage) override {
    const size_t sampleBytes = bytesPerPixel(info.format) / 4;
    const std::array<uint8_t, 4> opaque = opaqueSample();
    for (uint32_t y = top; y < top + rows; ++y) {
      if (y >= stripEnd_) readStrip(y);
      const uint8_t* pixel = strip_.data() + (y - stripTop_) * fileRowBytes();
      for (uint32_t x = 0; x < info.width; ++x, pixel += spec_.nchannels * sampleBytes) {
        for (const int source : sources_) {
          std::memcpy(storage, source == kAbsent ? opaque.data() : pixel + source * sampleBytes, sampleBytes);
          storage += sampleBytes;
        }
      }
    }
  }

 private:
  // libjpeg fills in what a file lacks and only warns, so any message counts as damage.
  void check(bool succeeded) const {
    if (succeeded && !input_->has_error()) return;
    const std::string message = input_->geterror();
    fail(ErrorCode::BadInput, "damaged {}: {}", plugin_.label, message.substr(0, message.find('\n')));
  }

  void requireOnePicture() {
    if (spec_.deep || spec_.depth > 1)
      fail(ErrorCode::BadInput, "it holds deep or volume data, which Karat cannot read");
    // OpenImageIO would turn these into 8-bit RGB, and lose some differences.
    for (const char* tag : {"tiff:ColorSpace", "jpeg:ColorSpace"}) {
      const std::string model = spec_.get_string_attribute(tag);
      if (!model.empty() && model != "RGB" && model != "YCbCr") {
        fail(ErrorCode::BadInput, "its colour model is {}, and Karat reads only grey or RGB", model);
      }
    }
    if (input_->seek_subimage(1, 0) || input_->seek_subimage(0, 1)) {
      fail(ErrorCode::BadInput,
           "it holds several pages, parts or levels, and Karat reads only single pictures");
    }
    input_->geterror();
    check(input_->seek_subimage(0, 0));
  }

  void readTags() {
    if (info.format == PixelFormat::RgbaFloat) info.profile.gamma = 1;
    if (const auto* profile = spec_.find_attribute("ICCProfile")) {
      icc.assign(static_cast<const char*>(profile->data()), profile->datasize());
    }
    if (const auto* primaries = spec_.find_attribute("chromaticities", TypeDesc(TypeDesc::FLOAT, 8))) {
      // EXR puts white last.
      const auto* values = static_cast<const float*>(primaries->data());
      std::rotate_copy(values, values + 6, values + 8, info.profile.chromaticities.begin());
    }
    for (const OIIO::ParamValue& tag : spec_.extra_attribs) {
      if (tag.type() == TypeDesc::STRING) info.text[tag.name().string()] = tag.get_string();
    }
    std::vector<std::string> placement;
    if (const int turn = spec_.get_int_attribute("Orientation", 1); turn > 1) {
      placement.push_back(fmt::format("orientation {}", turn));
    }
    if (spec_.roi() != spec_.roi_full()) {
      placement.push_back(fmt::format("an offset of ({}, {}) in a {}x{} window",
                                      int64_t{spec_.x} - spec_.full_x, int64_t{spec_.y} - spec_.full_y,
                                      spec_.full_width, spec_.full_height));
    }
    info.placement = OIIO::Strutil::join(placement, " and ");
  }

  std::array<uint8_t, 4> opaqueSample() const {
    using Bytes = std::array<uint8_t, 4>;
    return info.format == PixelFormat::RgbaFloat ? std::bit_cast<Bytes>(1.0F) : Bytes{255, 255};
  }

  size_t fileRowBytes() const { return sampleType(info.format).size() * spec_.nchannels * info.width; }

  // Whole tiles or compressed blocks at a time, so that none is decoded twice.
  void readStrip(uint32_t top) {
    stripTop_ = top;
    stripEnd_ =
        std::min<uint64_t>(info.height, uint64_t{top} + (spec_.tile_height > 0 ? spec_.tile_height : 256));
    strip_.resize((stripEnd_ - top) * fileRowBytes());
    const int begin = spec_.y + static_cast<int>(top);
    const int end = spec_.y + static_cast<int>(stripEnd_);
    const TypeDesc type = sampleType(info.format);
    check(spec_.tile_height > 0
              ? input_->read_tiles(0, 0, spec_.x, spec_.x + spec_.width, begin, end, spec_.z, spec_.z + 1, 0,
                                   spec_.nchannels, type, strip_.data())
              : input_->read_scanlines(0, 0, begin, end, spec_.z, 0, spec_.nchannels, type, strip_.data()));
  }

  Plugin plugin_;
  OIIO::Filesystem::IOMemReader memory_;
  std::unique_ptr<OIIO::ImageInput> input_;
  OIIO::ImageSpec spec_;
  std::array<int, 4> sources_{};
  std::vector<uint8_t> strip_;
  uint32_t stripTop_ = 0;
  uint32_t stripEnd_ = 0;
};

}  // namespace

std::unique_ptr<ModuleDecoder> openWithOiio(FileFormat format, std::string_view bytes) {
  return std::make_unique<OiioDecoder>(format, bytes);
}

std::string encodeWithOiio(FileFormat format, const FrameView& frame) {
  const Plugin plugin = pluginFor(format);
  const TypeDesc type = sampleType(frame.format);
  OIIO::ImageSpec spec(frame.width, frame.height, 4, type);
  spec["compression"] = "zip";
  if (format == FileFormat::Tiff) spec["oiio:UnassociatedAlpha"] = 1;
  // Left unset, this would be the time of writing, and equal pictures would give unequal files.
  spec["DateTime"] = "1970:01:01 00:00:00";

  std::vector<unsigned char> bytes;
  OIIO::Filesystem::IOVecOutput memory(bytes);
  const auto output = OIIO::ImageOutput::create(plugin.name, &memory);
  if (!output || !output->open(plugin.name, spec) ||
      !output->write_image(type, frame.pixels, bytesPerPixel(frame.format), frame.stride) ||
      !output->close()) {
    fail(ErrorCode::Fault, "cannot encode {}: {}", plugin.label,
         output ? output->geterror() : OIIO::geterror());
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace karat
