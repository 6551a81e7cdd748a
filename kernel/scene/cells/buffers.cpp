#include "kernel/scene/cells/buffers.h"

#include <numeric>

#include "kernel/asset/scene_assets.h"
#include "kernel/base/printable.h"
#include "kernel/cells/cell_files.h"
#include "kernel/scene/cells/widgets/page.h"

namespace karat {
namespace {

// Each holds a whole buffer until those inside it are done.
constexpr int kMostNestedTransitions = 4;

CellGrid readPictureAsset(const v1::CellBuffer::Picture& picture, CellContext& context) {
  const std::string_view bytes = context.assets.bytes("asset", picture.asset());
  const double rate =
      picture.has_frame_rate() ? checkedSize("frameRate", picture.frame_rate()) : kDefaultFrameRate;
  context.spend(bytes.size() / 16);
  try {
    const CellFormat format = guessCellFormat(bytes);
    if (format == CellFormat::Ssf) {
      const SsfFile file(bytes);
      const uint32_t count = file.header().frames;
      return file.frame((picture.frame() % count + frameAt(context.time, rate, count)) % count,
                        context.graphemes);
    }
    CellPicture read = format == CellFormat::Pix ? readPix(bytes) : readAnsi(bytes, {}, context.graphemes);
    for (const std::string& warning : read.warnings)
      context.assets.recordWarning(fmt::format("{}: {}", assetPath(picture.asset()), warning));
    return std::move(read.grid);
  } catch (const Error& error) {
    throw error.within(fmt::format("asset: \"{}\"", printable(picture.asset())));
  }
}

int longestColumn(const v1::PackedCells& packed) {
  return std::max({packed.symbols().size(), packed.fg().size(), packed.bg().size(), packed.modifiers().size(),
                   packed.scale_x().size(), packed.scale_y().size()});
}

// Sets one member of every cell from a column, unless that is empty.
template <typename Value, typename Member, typename Read>
void unpackColumn(const char* field, const google::protobuf::RepeatedField<Value>& column,
                  std::span<Cell> cells, Member Cell::*member, Read read) {
  if (column.empty()) return;
  checkColumnLength(field, column.size(), static_cast<uint32_t>(cells.size()));
  const Column<Value> values(column.data(), static_cast<size_t>(column.size()));
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::optional<Member> value = read(values[i]);
    if (!value) fail(ErrorCode::BadInput, "{}[{}]: {} is out of range", field, i, values[i]);
    cells[i].*member = *value;
  }
}

void unpack(const v1::PackedCells& packed, std::span<Cell> cells, const CellContext& context) {
  std::vector<Symbol> graphemes;
  for (const std::string& text : packed.graphemes()) graphemes.push_back(context.symbol("graphemes", text));
  const auto symbol = [&](uint32_t code) -> std::optional<Symbol> {
    if (isScalar(code)) return Symbol::of(code);
    if (code - kCodePointCount >= graphemes.size()) return std::nullopt;
    return graphemes[code - kCodePointCount];
  };
  const auto colour = [&](int32_t value) -> std::optional<CellColour> {
    if (value >= -1 && value < 256)
      return value < 0 ? CellColour() : CellColour::indexed(static_cast<uint32_t>(value));
    if (value < 0 || value - 256 >= packed.rgba().size()) return std::nullopt;
    return CellColour::exact(packed.rgba(value - 256));
  };
  const auto modifiers = [](uint32_t bits) {
    return bits <= kAllModifiers ? std::optional(bits) : std::nullopt;
  };
  const auto scale = [](float factor) {
    return factor >= 0 && factor <= kLargestCellScale ? std::optional(factor) : std::nullopt;
  };
  unpackColumn("symbols", packed.symbols(), cells, &Cell::symbol, symbol);
  unpackColumn("fg", packed.fg(), cells, &Cell::fg, colour);
  unpackColumn("bg", packed.bg(), cells, &Cell::bg, colour);
  unpackColumn("modifiers", packed.modifiers(), cells, &Cell::modifiers, modifiers);
  unpackColumn("scaleX", packed.scale_x(), cells, &Cell::scaleX, scale);
  unpackColumn("scaleY", packed.scale_y(), cells, &Cell::scaleY, scale);
}

class GridBuilder {
 public:
  // `around` is the grid whose transition leads to this buffer, if any.
  GridBuilder(const v1::CellBuffer& buffer, CellContext& context, const CellGrid* around, int depth)
      : buffer_(buffer), context_(context), around_(around), depth_(depth) {}

  CellGrid build() && {
    const Cell style = context_.styled({}, buffer_.style());
    const CellRect size = chooseSize(buffer_.pictures().size());
    CellGrid grid(static_cast<uint64_t>(size.width), static_cast<uint64_t>(size.height), style);
    context_.spend(grid.cells().size());
    under([] { return "packed"; }, [&] { unpack(buffer_.packed(), grid.cells(), context_); });
    for (int i = 0; i < buffer_.pictures().size(); ++i)
      grid.paste(picture(i), buffer_.pictures(i).column(), buffer_.pictures(i).row());

    const CellPen pen(grid, context_);
    for (int y = 0; y < buffer_.text().size(); ++y)
      underEntry("text", y, [&] { pen.write(0, y, buffer_.text(y), style); });
    if (buffer_.has_page()) under([] { return "page"; }, [&] { drawPage(buffer_.page(), pen); });
    if (buffer_.has_border()) under([] { return "border"; }, [&] { pen.draw(buffer_.border(), style); });
    for (int i = 0; i < buffer_.spans().size(); ++i)
      underEntry("spans", i, [&] { pen.draw(buffer_.spans(i), style); });
    for (int i = 0; i < buffer_.effects().size(); ++i)
      underEntry("effects", i, [&] { applyEffect(buffer_.effects(i), grid, context_); });
    if (buffer_.has_transition()) under([] { return "transition"; }, [&] { transit(grid); });
    return grid;
  }

  Point sizeWithoutPictures() && {
    const CellRect size = chooseSize(0);
    return {static_cast<double>(size.width), static_cast<double>(size.height)};
  }

 private:
  // The latest is kept, since measuring and drawing usually ask for the same one.
  const CellGrid& picture(int index) {
    if (std::exchange(pictureIndex_, index) != index) {
      underEntry("pictures", index, [&] {
        picture_ = readPictureAsset(buffer_.pictures(index), context_);
        context_.spend(picture_.cells().size());
      });
    }
    return picture_;
  }

  // It measures only the first so many pictures.
  CellRect chooseSize(int pictures) {
    CellRect size{0, 0, buffer_.columns(), buffer_.rows()};
    if (around_) {
      if ((size.width && size.width != around_->columns()) ||
          (size.height && size.height != around_->rows())) {
        fail(ErrorCode::BadInput, ": must have the size of the buffer that it follows, {}x{}",
             around_->columns(), around_->rows());
      }
      return {0, 0, around_->columns(), around_->rows()};
    }
    if (buffer_.has_packed() && size.width == 0)
      fail(ErrorCode::BadInput, "columns: is required with packed");
    if (size.width > 0 && size.height > 0) return size;
    const CellRect content = contentSize(pictures);
    return {0, 0, size.width ? size.width : content.width, size.height ? size.height : content.height};
  }

  CellRect contentSize(int pictures) {
    CellRect size;
    const auto reach = [&](int64_t right, int64_t bottom) {
      size = {0, 0, std::max(size.width, right), std::max(size.height, bottom)};
    };
    if (buffer_.has_packed())
      reach(0, (longestColumn(buffer_.packed()) + int64_t{buffer_.columns()} - 1) / buffer_.columns());
    for (int i = 0; i < pictures; ++i) {
      const CellGrid& grid = picture(i);
      reach(int64_t{buffer_.pictures(i).column()} + grid.columns(),
            int64_t{buffer_.pictures(i).row()} + grid.rows());
    }
    for (const std::string& line : buffer_.text())
      reach(context_.graphemes.columnsOf(line), buffer_.text().size());
    if (buffer_.has_page()) {
      const CellRect page = under([] { return "page"; },
                                  [&] { return preferredSize(buffer_.page(), buffer_.columns(), context_); });
      reach(page.width, page.height);
    }
    // Spans stay clear of a border.
    const int64_t margin = buffer_.has_border() ? 1 : 0;
    for (const v1::CellSpan& span : buffer_.spans()) {
      const int64_t length = int64_t{span.columns()} + span.sprites().size();
      reach(margin + span.column() + length + context_.graphemes.columnsOf(span.text()),
            margin + span.row() + std::max(span.rows(), 1U));
    }
    return size;
  }

  void transit(CellGrid& grid) {
    const v1::CellTransition& transition = buffer_.transition();
    if (!transition.has_to()) fail(ErrorCode::BadInput, "to: is required");
    if (depth_ == kMostNestedTransitions)
      fail(ErrorCode::OverLimit, ": transitions nest more than {} deep", kMostNestedTransitions);
    const CellGrid to =
        under([] { return "to"; },
              [&] { return GridBuilder(transition.to(), context_, &grid, depth_ + 1).build(); });
    applyTransition(transition, grid, to, context_);
  }

  const v1::CellBuffer& buffer_;
  CellContext& context_;
  const CellGrid* around_;
  int depth_;
  int pictureIndex_ = -1;
  CellGrid picture_;
};

// The heaviest first, and equals as they were given.
template <typename Weigh>
std::vector<int> paintingOrder(int count, Weigh weightOf) {
  std::vector<int> order(static_cast<size_t>(count));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), weightOf);
  return order;
}

// And then how many there are in all.
std::vector<uint32_t> spritesBeforeLayers(const v1::Cells& cells) {
  std::vector<uint32_t> counts{0};
  for (const v1::Cells::Layer& layer : cells.layers()) counts.push_back(counts.back() + layer.sprites_size());
  return counts;
}

int32_t weightOfSprite(const v1::Sprite& sprite) { return sprite.has_weight() ? sprite.weight() : 1; }

SpriteCells readSprite(const v1::Sprite& sprite, uint32_t number, CellContext& context) {
  if (sprite.alpha() > 255) fail(ErrorCode::BadInput, "alpha: {} is more than 255", sprite.alpha());
  if (!sprite.has_buffer()) fail(ErrorCode::BadInput, "buffer: is required");
  checkedCoordinate("x", sprite.x());
  checkedCoordinate("y", sprite.y());
  checkedCoordinate("angle", sprite.angle());
  return {sprite, number, under([] { return "buffer"; }, [&] { return buildGrid(sprite.buffer(), context); }),
          sprite.has_alpha() ? sprite.alpha() : 255};
}

}  // namespace

CellGrid buildGrid(const v1::CellBuffer& buffer, CellContext& context) {
  return GridBuilder(buffer, context, nullptr, 0).build();
}

Point sizeWithoutPictures(const v1::CellBuffer& buffer, CellContext& context) {
  return GridBuilder(buffer, context, nullptr, 0).sizeWithoutPictures();
}

uint32_t countSprites(const v1::Cells& cells) { return spritesBeforeLayers(cells).back(); }

void forEachSprite(const v1::Cells& cells, CellContext& context,
                   const std::function<void(const SpriteCells&)>& visit) {
  const std::vector<uint32_t> earlier = spritesBeforeLayers(cells);
  for (const int i :
       paintingOrder(cells.layers().size(), [&](int at) { return cells.layers(at).weight(); })) {
    const v1::Cells::Layer& layer = cells.layers(i);
    const auto& sprites = layer.sprites();
    for (const int j : paintingOrder(sprites.size(), [&](int at) { return weightOfSprite(sprites[at]); })) {
      under([&] { return fmt::format("layers[{}].sprites[{}]", i, j); },
            [&] {
              const SpriteCells read = readSprite(sprites[j], earlier[i] + j, context);
              if (!layer.hidden() && weightOfSprite(read.sprite) >= 0) visit(read);
            });
    }
  }
}

}  // namespace karat
