// Says whether two pictures match, and if not, where and by how much.
#pragma once

#include <filesystem>
#include <string>

#include "karat/v1/compare.pb.h"
#include "kernel/base/cancellation.h"
#include "kernel/image/image.h"

namespace karat {

enum class DiffPicture { None, Png };

struct Comparison {
  v1::CompareReport report;
  // The expected picture, faded, with differing pixels red, tolerated ones amber and ignored ones blue. It is
  // large enough for both pictures.
  std::string diffPng;
};

// Streams both pictures in bands. A damaged picture or a bad option is an Error, never a verdict.
Comparison compareImages(const ImageSource& expected, const ImageSource& actual,
                         const v1::CompareOptions& options = {}, DiffPicture diff = DiffPicture::None,
                         const Cancellation& cancellation = {});

// What compareImages checks first. The error begins with the field's JSON name.
void validateCompareOptions(const v1::CompareOptions& options);

// Turns mask_file, relative to `folder`, into mask_image. compareImages refuses a mask_file, so that a
// request cannot make a server read a path.
void loadMaskFile(v1::CompareOptions& options, const std::filesystem::path& folder = {});

// As in "SSIM is 0.98". For the metrics that have a score.
std::string describeScore(const v1::CompareReport& report);

// One line without a verdict: the reasons for a failure, or what was tolerated in a pass.
std::string summarise(const v1::CompareReport& report);

}  // namespace karat
