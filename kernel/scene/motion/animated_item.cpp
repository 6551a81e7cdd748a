#include "kernel/scene/motion/animated_item.h"

#include "kernel/scene/item_writing.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

Point pointOnTrack(const Timeline& timeline, const char* field, const Track& track) {
  if (track.empty()) return {};
  const std::array<double, 4> value = timeline.numbers(field, track, 2);
  return {value[0], value[1]};
}

Affine transformOnTracks(const v1::Animation& animation, const Timeline& timeline) {
  const Numbers& given = animation.origin();
  if (!given.empty() && given.size() != 2)
    fail(ErrorCode::BadInput, "origin: has {} numbers, but takes 2", given.size());
  checkCoordinates("origin", given.data(), 0, given.size());
  const Point origin = given.empty() ? Point{} : Point{given[0], given[1]};

  Affine transform;
  if (!animation.scale().empty()) {
    const std::array<double, 4> scale = timeline.numbers("scale", animation.scale(), 2, true);
    transform = Affine::scaling(scale[0], scale[1]);
  }
  if (!animation.rotate().empty())
    transform = turningBy(timeline.number("rotate", animation.rotate())) * transform;
  transform.origin =
      origin - transform.vector(origin) + pointOnTrack(timeline, "translate", animation.translate());
  return transform;
}

v1::Item& nestUnder(const Affine& by, v1::Item& holder) {
  v1::Group& group = *holder.mutable_group();
  setTransform(group, by);
  return *group.add_items();
}

// The markers or lines whose colour is the item's own, if it has any.
const void* batchOf(const v1::Item& item) {
  const v1::Nodes& nodes = item.has_graph() ? item.graph().nodes() : item.nodes();
  if (nodes.has_quads()) return &nodes.quads();
  if (nodes.has_points3d()) return &nodes.points3d();
  if (item.has_quads()) return &item.quads();
  if (item.has_points3d()) return &item.points3d();
  if (item.has_lines()) return &item.lines();
  return item.has_lines3d() ? &item.lines3d() : nullptr;
}

// Of an item that holds a copy.
void setOwnColour(v1::Item& item, Message& content, uint32_t rgba) {
  if (item.has_text()) return item.mutable_text()->mutable_fill()->set_rgba(rgba);
  if (item.has_path()) {
    v1::Path& path = *item.mutable_path();
    const bool stroked = path.has_stroke() && !path.has_fill();
    return (stroked ? path.mutable_stroke()->mutable_paint() : path.mutable_fill())->set_rgba(rgba);
  }
  const FieldDescriptor* field = content.GetDescriptor()->FindFieldByName("color");
  if (!field || field->type() != FieldDescriptor::TYPE_STRING) {
    fail(ErrorCode::BadInput,
         "color: this kind of item has no colour of its own; give its parts one from animatedPalette");
  }
  const google::protobuf::Reflection& reflection = *content.GetReflection();
  if (const FieldDescriptor* packed = content.GetDescriptor()->FindFieldByName("rgba"))
    reflection.ClearField(&content, packed);
  reflection.ClearField(&content, field);
  const std::string text = fmt::format("#{:08x}", rgba);
  field->is_repeated() ? reflection.AddString(&content, field, text)
                       : reflection.SetString(&content, field, text);
}

// Only a change of colour needs a copy, and a batch is spared even that.
void lendContent(const v1::Item& item, std::optional<uint32_t> rgba, Palette& palette, v1::Item& standIn) {
  const FieldDescriptor* kind = v1::Item::descriptor()->FindFieldByNumber(item.kind_case());
  if (!kind) return;
  const google::protobuf::Reflection& reflection = *v1::Item::GetReflection();
  const Message& content = reflection.GetMessage(item, kind);
  if (rgba && !batchOf(item)) {
    Message& copy = *reflection.MutableMessage(&standIn, kind);
    copy.CopyFrom(content);
    return setOwnColour(standIn, copy, *rgba);
  }
  if (rgba) palette.recolour(batchOf(item), {*rgba});
  reflection.UnsafeArenaSetAllocatedMessage(&standIn, const_cast<Message*>(&content), kind);
}

}  // namespace

const v1::Item& poseItem(const v1::Item& item, double time, bool effects, Palette& palette, v1::Item& posed) {
  const v1::Animation& tracks = item.animation();
  const Timeline timeline(tracks, time,
                          {&tracks.opacity(), &tracks.translate(), &tracks.rotate(), &tracks.scale(),
                           &tracks.color(), &tracks.scroll()});
  v1::Item* inner = &nestUnder(transformOnTracks(tracks, timeline), posed);

  double opacity = tracks.opacity().empty() ? 1 : timeline.number("opacity", tracks.opacity(), 0, 1);
  if (tracks.has_envelope()) {
    const Swing swing(tracks.envelope(), time - tracks.delay(), 1);
    if (effects) opacity *= swing.level(0);
  }
  if (opacity < 1) {
    posed.mutable_group()->set_opacity(opacity);
    // Fading isolates the item, so its own blend mode would meet nothing.
    posed.mutable_group()->set_blend(item.group().blend());
  }

  if (item.has_clip()) *inner->mutable_clip() = item.clip();
  if (!tracks.scroll().empty())
    inner = &nestUnder(Affine::translation(pointOnTrack(timeline, "scroll", tracks.scroll()) * -1), *inner);

  inner->set_sizes(item.sizes());
  if (item.has_intensity()) inner->set_intensity(item.intensity());
  std::optional<uint32_t> rgba;
  if (!tracks.color().empty()) rgba = timeline.colour("color", tracks.color(), palette);
  lendContent(item, rgba, palette, *inner);
  return *inner;
}

}  // namespace karat
