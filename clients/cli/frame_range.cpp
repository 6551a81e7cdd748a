#include "clients/cli/frame_range.h"

#include "server/engine/frame_sequence.h"

namespace karat::cli {
namespace {

void setFrames(const std::string& text, v1::FramesRequest& request) {
  const size_t dash = text.find('-', 1);
  if (dash == std::string::npos) {
    request.set_count(parsed<uint32_t>(text));
    if (request.count() == 0) fail(ErrorCode::BadInput, "it must be at least 1");
    return;
  }
  request.set_first(parsed<uint32_t>(text.substr(0, dash)));
  const auto last = parsed<uint32_t>(text.substr(dash + 1));
  if (last < request.first()) fail(ErrorCode::BadInput, "the last frame, {}, is before the first", last);
  request.set_count(std::min(last - request.first(), UINT32_MAX - 1) + 1);
}

}  // namespace

void FrameRange::declare(Arguments& arguments) {
  arguments.custom(
      "--frames", "N|FIRST-LAST", [this](const std::string& text) { setFrames(text, request_); },
      "Draw frame n at --time + n / fps, into an animated .gif or .webp, or numbered files such as "
      "out-%04d.png");
  arguments.custom(
      "--fps", "RATE", [this](const std::string& text) { request_.set_fps(parsed<double>(text)); },
      fmt::format("Frames a second (default {})", kDefaultFps));
  arguments.custom(
      "--plays", "N", [this](const std::string& text) { request_.set_plays(parsed<uint32_t>(text)); },
      "How many times an animated file plays (default: without end)");
}

bool FrameRange::given() const {
  if (request_.count() == 0 && (request_.has_fps() || request_.plays() != 0))
    fail(ErrorCode::BadInput, "{}: needs --frames", request_.has_fps() ? "--fps" : "--plays");
  return request_.count() > 0;
}

v1::FramesRequest FrameRange::request(v1::FramesRequest::Format format) const {
  v1::FramesRequest request = request_;
  request.set_format(format);
  try {
    checkFrameRange(request);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const size_t colon = message.find(':');
    const std::string_view field = message.substr(0, colon);
    fail(error.code(), "--{}{}", field == "count" || field == "first" ? "frames" : field,
         message.substr(colon));
  }
  return request;
}

NumberedFiles::NumberedFiles(const std::filesystem::path& output) : folder_(output.parent_path()) {
  constexpr size_t kNowhere = std::string::npos;
  const std::string name = output.filename().string();
  size_t begin = name.find("##");
  size_t end = std::min(name.find_first_not_of('#', begin), name.size());
  digits_ = end - begin;
  for (size_t percent = name.find('%'); begin == kNowhere && percent != kNowhere;
       percent = name.find('%', percent + 1)) {
    const size_t letter = name.find_first_not_of("0123456789", percent + 1);
    if (letter == kNowhere || name[letter] != 'd' || letter > percent + 3) continue;
    begin = percent;
    end = letter + 1;
    digits_ = letter == percent + 1 ? 1 : std::stoul(name.substr(percent + 1));
  }
  hasPlaceholder_ = begin != kNowhere;
  if (!hasPlaceholder_) digits_ = 4;
  before_ = hasPlaceholder_ ? name.substr(0, begin) : output.stem().string() + '-';
  after_ = hasPlaceholder_ ? name.substr(end) : output.extension().string();
}

std::filesystem::path NumberedFiles::operator[](uint32_t number) const {
  return folder_ / fmt::format("{}{:0{}}{}", before_, number, std::max<size_t>(digits_, 1), after_);
}

}  // namespace karat::cli
