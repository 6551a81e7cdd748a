#include "server/http/render_order.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "kernel/base/environment.h"
#include "kernel/image/web_formats.h"
#include "kernel/import/import.h"
#include "kernel/message/text_value.h"
#include "kernel/message/write.h"
#include "server/http/responses.h"

namespace karat {
namespace {

struct MediaType {
  const char* name;
  const char* type;
};

// In the order of RenderOrder::Format.
constexpr std::array<MediaType, 4> kOutputTypes{
    {{"png", "image/png"}, {"jpeg", "image/jpeg"}, {"webp", "image/webp"}, {"json", "application/json"}}};

// A body of any other type is told by its content. Clients send all kinds of default type.
constexpr std::array<MediaType, 7> kInputTypes{{{"body.pb", "application/protobuf"},
                                                {"body.pb", "application/x-protobuf"},
                                                {"body.svg", "image/svg+xml"},
                                                {"body.png", "image/png"},
                                                {"body.jpeg", "image/jpeg"},
                                                {"body.webp", "image/webp"},
                                                {"body.ans", "text/x-ansi"}}};

std::string withoutBlanks(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
  return text;
}

// The q that an Accept header gives a type by name, or 0. The header has neither blanks nor capitals.
double weightIn(const std::string& accepted, const char* type) {
  const size_t at = accepted.find(type);
  if (at == std::string::npos) return 0;
  const size_t weight = accepted.find(";q=", at);
  return weight < accepted.find(',', at) ? std::strtod(accepted.c_str() + weight + 3, nullptr) : 1;
}

// The first in an If-None-Match header, without its quotes.
std::string firstTagOf(const std::string& tags) {
  const size_t open = tags.find('"');
  const size_t close = tags.find('"', open + 1);
  return close == std::string::npos ? "" : tags.substr(open + 1, close - open - 1);
}

}  // namespace

RenderOrder::RenderOrder(const HttpRequest& request) : knownTags_(valueOf(request.headers, "if-none-match")) {
  const std::string type = lowerCased(valueOf(request.headers, "content-type"));
  for (const MediaType& input : kInputTypes) {
    if (type.starts_with(input.type)) name_ = input.name;
  }
  // JSON only through the query: many libraries accept it by default.
  const std::string accepted = withoutBlanks(lowerCased(valueOf(request.headers, "accept")));
  constexpr std::array kOffered{Format::Png, Format::Webp, Format::Jpeg};
  format_ = *std::ranges::max_element(kOffered, {}, [&](Format format) {
    return weightIn(accepted, kOutputTypes[static_cast<size_t>(format)].type);
  });
  for (const auto& [name, text] : request.query) {
    try {
      if (!name.empty()) setParameter(name, text);
    } catch (const Error& error) {
      throw error.within(name);
    }
  }

  const bool compact = format_ == Format::Jpeg || format_ == Format::Webp;
  if (quality_ && !compact) fail(ErrorCode::BadInput, "quality: only JPEG and WebP have one");
  request_.set_picture(compact ? v1::RenderRequest::RGBA : v1::RenderRequest::PNG);
  request_.set_skip_scan(!scanHeader_ && format_ != Format::Json);
  request_.set_known_digest(firstTagOf(knownTags_));
}

void RenderOrder::setParameter(const std::string& name, const std::string& text) {
  v1::View& view = *request_.mutable_view();
  if (name == "size") return parseFitBox(text, view);
  if (name == "scale") return view.set_scale(parsed<double>(text));
  if (name == "time") return view.set_time(parsed<double>(text));
  if (name == "effects") return view.set_effects(parsed<v1::Effects::Policy>(text));
  if (name == "lane") return request_.set_lane(parsed<v1::Lane>(text));
  if (name == "name") return parseValue(text, name_);
  if (name == "columns") return importOptions_.set_columns(parsed<uint32_t>(text));
  if (name == "rows") return importOptions_.set_rows(parsed<uint32_t>(text));
  if (name == "unit") return importOptions_.set_unit(parsed<double>(text));
  if (name == "frameRate") return importOptions_.set_frame_rate(parsed<double>(text));
  if (name == "skipUnsupported")
    return importOptions_.set_skip_unsupported(text.empty() || parseSwitch(text));
  if (name == "scan") {
    scanHeader_ = text.empty() || parseSwitch(text);
  } else if (name == "quality") {
    const auto quality = parsed<uint32_t>(text);
    if (quality < 1 || quality > 100) fail(ErrorCode::BadInput, "it must be from 1 to 100");
    quality_ = quality;
  } else if (name == "format") {
    const std::string wanted = lowerCased(text) == "jpg" ? "jpeg" : lowerCased(text);
    const auto* found = std::ranges::find(kOutputTypes, wanted, &MediaType::name);
    if (found == kOutputTypes.end())
      fail(ErrorCode::BadInput, "\"{}\" is not one of png, jpeg, webp, json", text);
    format_ = static_cast<Format>(found - kOutputTypes.begin());
  } else {
    fail(ErrorCode::BadInput,
         "unknown parameter; there are size, scale, time, effects, format, quality, scan, lane, name, "
         "columns, rows, unit, frameRate and skipUnsupported");
  }
}

Owned<v1::Scene> RenderOrder::sceneOf(std::string body) const try {
  const StageTimer timer(Stage::Parse);
  return importOwnedScene(name_, std::move(body), importOptions_);
} catch (const Error& error) {
  // JSON is what is left when the content looks like nothing else.
  if (!std::string_view(error.what()).starts_with("body: line 1, column 1:")) throw;
  fail(
      error.code(),
      "body: is not a scene as JSON, SVG, cells, or a PNG, JPEG or WebP picture. For a binary scene or plain "
      "text, give name=a.pb or name=a.txt");
}

HttpResponse RenderOrder::fill(Engine& engine, std::string body, const Cancellation& cancellation) {
  if (body.empty()) fail(ErrorCode::BadInput, "the body is empty; it should be a scene or a picture");
  const Owned<v1::Scene> scene = sceneOf(std::move(body));
  const Owned<v1::RenderRequest> request;
  *request = request_;
  request->unsafe_arena_set_allocated_scene(scene.get());
  Rendered rendered = engine.render(*request, cancellation);

  const v1::RenderReply& reply = rendered.reply;
  HttpFields headers{{"ETag", fmt::format("\"{}\"", reply.digest())},
                     {"Vary", "Accept"},
                     {"Karat-Size", fmt::format("{}x{}", reply.width(), reply.height())},
                     {"Karat-Lane", v1::Lane_Name(reply.lane())},
                     {"Karat-Pixel-Revision", std::to_string(reply.pixel_revision())}};
  if (scanHeader_) headers["Karat-Scan"] = withoutBlanks(toJson(reply.scan()));
  if (const int warnings = reply.provenance().warnings_size() + reply.provenance().missing_glyphs_size();
      warnings > 0)
    headers["Karat-Warnings"] = std::to_string(warnings);
  HttpResponse response = knownTags_.find(headers["ETag"]) == std::string::npos
                              ? responseWith(std::move(rendered))
                              : HttpResponse{HttpStatus::NotModified};
  response.headers.merge(headers);
  return response;
}

HttpResponse RenderOrder::responseWith(Rendered rendered) const {
  const StageTimer timer(Stage::Encode);
  std::string body = format_ == Format::Png    ? std::move(*rendered.reply.mutable_png())
                     : format_ == Format::Jpeg ? encodeJpeg(rendered.frame.view(), quality_)
                     : format_ == Format::Webp ? encodeStillWebp(rendered.frame.view(), quality_)
                                               : toJson(rendered.reply);
  return responseOf(HttpStatus::Ok, std::move(body), kOutputTypes[static_cast<size_t>(format_)].type);
}

}  // namespace karat
