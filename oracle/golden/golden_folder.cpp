#include "oracle/golden/golden_folder.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/image/encode.h"
#include "kernel/image/formats.h"
#include "kernel/image/image.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "oracle/golden/output_folder.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVariantsFolder = "_variants";
constexpr const char* kOwnerKeyword = "karat:owner";
constexpr const char* kRevisionKeyword = "karat:pixel-revision";
constexpr const char* kProvenanceKeyword = "karat:provenance";

// It only explains failures, so a record that cannot be read, such as a later release's, counts as none.
v1::Provenance storedProvenance(const std::string& json) {
  v1::Provenance provenance;
  try {
    if (!json.empty()) readJson(json, provenance);
  } catch (const Error&) {
    provenance.Clear();
  }
  return provenance;
}

void listGoldens(const fs::path& root, const std::string& prefix, std::vector<GoldenFolder::Entry>& entries) {
  const fs::path top = root / prefix;
  if (!isPresent(top)) return;
  for (fs::recursive_directory_iterator at(top), end; at != end; ++at) {
    const std::string relative = at->path().lexically_relative(top).string();
    if (!relativePathProblem(relative).empty() || relative == kVariantsFolder ||
        (at->is_directory() && isOutputFolder(at->path()))) {
      at.disable_recursion_pending();
    } else if (relative.ends_with(extensionOfGolden(relative)) && at->is_regular_file()) {
      entries.push_back({relative.substr(0, relative.size() - 4), prefix + relative});
    }
  }
}

}  // namespace

void requireCaseName(const std::string& name) {
  std::string_view problem = relativePathProblem(name);
  if (name.starts_with(fmt::format("{}/", kVariantsFolder))) problem = "that folder holds the variants";
  if (!problem.empty()) fail(ErrorCode::BadInput, "{} cannot name a case: {}", jsonString(name), problem);
}

void requireVariantKey(const std::string& variant) {
  if (variant.empty()) return;
  const std::string_view problem =
      variant.find('/') == std::string::npos ? relativePathProblem(variant) : "it holds a slash";
  if (!problem.empty())
    fail(ErrorCode::BadInput, "{} cannot name a variant: {}", jsonString(variant), problem);
}

std::string GoldenLabel::stampedOn(std::string_view file) const {
  ImageText text{{kOwnerKeyword, owner}};
  if (pixelRevision != 0) text[kRevisionKeyword] = std::to_string(pixelRevision);
  if (provenance.ByteSizeLong() != 0) text[kProvenanceKeyword] = toJson(provenance, ZeroValues::Omit);
  return formatOfSignature(file) == FileFormat::Exr ? withExrText(file, text) : withPngText(file, text);
}

GoldenContent inspect(const Golden& golden, WithDigest withDigest) {
  const auto reader = openImage(ImageSource::bytes(golden.bytes, golden.file));
  ImageInfo info = reader->info();
  GoldenContent content{{info.text[kOwnerKeyword]}};
  const std::string& revision = info.text[kRevisionKeyword];
  std::from_chars(revision.data(), revision.data() + revision.size(), content.label.pixelRevision);
  content.label.provenance = storedProvenance(info.text[kProvenanceKeyword]);
  const bool light = info.format == PixelFormat::RgbaFloat;
  const bool likeAFrame = info.profile.agreesWith({.gamma = light ? 1 : ColourProfile::kSrgbGamma}) &&
                          info.premultiplied == light && info.placement.empty();
  if (withDigest == WithDigest::Yes && likeAFrame) content.digest = digestImage(*reader);
  return content;
}

GoldenFolder::GoldenFolder(fs::path root, std::string variant)
    : root_(std::move(root)), variant_(std::move(variant)) {
  requireVariantKey(variant_);
}

std::string GoldenFolder::ownPath(const std::string& name, std::string_view extension) const {
  requireCaseName(name);
  const std::string plain = fmt::format("{}{}", name, extension);
  return variant_.empty() ? plain : fmt::format("{}/{}/{}", kVariantsFolder, variant_, plain);
}

std::string GoldenFolder::pathInUse(const std::string& name, std::string_view extension) const {
  const std::string own = ownPath(name, extension);
  const std::string plain = fmt::format("{}{}", name, extension);
  return !variant_.empty() && !isPresent(root_ / own) && isPresent(root_ / plain) ? plain : own;
}

std::string_view GoldenFolder::extensionInUse(const std::string& name) const {
  const auto has = [&](std::string_view extension) { return isPresent(root_ / pathInUse(name, extension)); };
  return !has(kPngGolden) && has(kExrGolden) ? kExrGolden : kPngGolden;
}

Golden GoldenFolder::read(const std::string& relativePath) const {
  Golden golden;
  golden.file = (root_ / relativePath).string();
  golden.state.set_path(relativePath);
  if (isPresent(golden.file)) {
    golden.bytes = readFile(golden.file);
    golden.state.set_fingerprint(fingerprint(golden.bytes));
  }
  return golden;
}

std::vector<GoldenFolder::Entry> GoldenFolder::list() const {
  std::vector<Entry> entries;
  listGoldens(root_, "", entries);
  if (!variant_.empty()) listGoldens(root_, fmt::format("{}/{}/", kVariantsFolder, variant_), entries);
  std::ranges::sort(entries, {}, &Entry::path);
  return entries;
}

void recordGoldenFolder(v1::RunResult& result, const fs::path& goldens, const fs::path& out) {
  result.set_goldens_from_out(pathFrom(out, goldens));
  result.set_out_fingerprint(fingerprint(resolved(out).native()));
}

std::optional<fs::path> goldenFolderIfUnmoved(const v1::RunResult& result, const fs::path& out) {
  if (result.out_fingerprint() != fingerprint(resolved(out).native())) return std::nullopt;
  const fs::path goldens = resolved(out / result.goldens_from_out());
  // The output may have outlived the checkout.
  if (!isPresent(goldens) && !isPresent((goldens / result.owner()).lexically_normal())) return std::nullopt;
  return goldens;
}

fs::path findGoldenFolder(const v1::RunResult& result, const fs::path& out) {
  fs::path here = fs::path(result.goldens()).lexically_normal();
  // A result may come from anyone, so on its word alone nothing is written outside the current folder.
  const bool staysHere = here.is_relative() && !here.empty() && *here.begin() != "..";
  const bool looksLikeCheckout =
      isPresent(here) || (!result.input().starts_with("..") && isPresent(result.input()));
  if (staysHere && looksLikeCheckout) return here;
  if (const auto unmoved = goldenFolderIfUnmoved(result, out)) return *unmoved;
  if (staysHere) return here;
  fail(ErrorCode::BadInput,
       "the check's golden folder, {}, cannot be found from here; name it with --goldens", result.goldens());
}

}  // namespace karat
