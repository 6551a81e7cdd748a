#include "oracle/matrix/evidence.h"

#include "kernel/base/error.h"
#include "kernel/image/encode.h"
#include "kernel/image/formats.h"
#include "kernel/image/samples.h"
#include "oracle/compare/compare.h"

namespace karat {

std::string goldenFileOf(Subject& subject) {
  const std::string name = fmt::format("golden{}", subject.goldenExtension);
  if (subject.scene) return encodeImage(subject.frame.view(), name);
  if (formatOfSignature(subject.file) == formatOfName(name)) return subject.file;

  std::string file = encodeImage(decodeAtFullDepth(subject.actual()).view(), name);
  if (subject.hasGolden() && !compareImages(ImageSource::bytes(file, name), subject.actual()).report.pass()) {
    fail(ErrorCode::BadInput,
         "{}: a golden is a PNG or an EXR, and Karat cannot make one with this picture's colour profile, "
         "orientation or kind of alpha; save it as PNG, or use karat compare",
         subject.actual().name);
  }
  return file;
}

StoredPicture storePicture(OutputFolder& out, std::string_view kind, const std::string& name,
                           std::string_view file) {
  StoredPicture stored{fmt::format("{}/{}/{}.png", kPicturesFolder, kind, name)};
  if (formatOfSignature(file) != FileFormat::Exr) {
    out.write(stored.png, file);
    return stored;
  }
  stored.original = fmt::format("{}/{}/{}.exr", kPicturesFolder, kind, name);
  out.write(stored.original, file);
  stored.png = fmt::format("{}/{}-preview/{}.png", kPicturesFolder, kind, name);
  try {
    out.write(stored.png,
              encodePng(previewOfLight(decodeAtFullDepth(ImageSource::bytes(file, name)).view()).view()));
  } catch (const Error& error) {
    // A vanished golden may be damaged, and is reported all the same.
    if (error.code() != ErrorCode::BadInput) throw;
    stored.png.clear();
  }
  return stored;
}

}  // namespace karat
