#include "clients/cpp/canvas_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace karat::api {
namespace {

static_assert(int{v1::Lines::BUTT} == static_cast<int>(Cap::Butt) &&
              int{v1::Quads::DIAMOND} == static_cast<int>(Shape::Diamond));

constexpr const char* kCameraName = "canvas";

// A batch has one cap or shape, so the order is kept by starting another wherever that changes.
template <typename Instance, typename Key, typename AddBatch>
void forEachRun(const std::vector<Instance>& instances, Key Instance::*key, const AddBatch& addBatch) {
  for (auto begin = instances.begin(); begin != instances.end();) {
    const auto end =
        std::find_if(begin, instances.end(), [&](const Instance& one) { return one.*key != (*begin).*key; });
    addBatch(std::span<const Instance>(begin, end));
    begin = end;
  }
}

template <typename Instance, typename Value>
void interleave(std::span<const Instance> run, std::initializer_list<Value Instance::*> fields,
                google::protobuf::RepeatedField<Value>& column) {
  const int count = static_cast<int>(run.size() * fields.size());
  column.Reserve(count);
  Value* next = column.AddNAlreadyReserved(count);
  for (const Instance& instance : run) {
    for (Value Instance::*field : fields) *next++ = instance.*field;
  }
}

// One value stands for all, if they are alike.
template <typename Instance, typename Value>
void fillColumn(std::span<const Instance> run, Value Instance::*field,
                google::protobuf::RepeatedField<Value>& column) {
  const bool alike =
      std::ranges::all_of(run, [&](const Instance& one) { return one.*field == run[0].*field; });
  interleave(alike ? run.first(1) : run, {field}, column);
}

void addLines(std::span<const Line> run, v1::Lines& batch) {
  batch.set_cap(static_cast<v1::Lines::Cap>(run[0].cap));
  interleave(run, {&Line::x0, &Line::y0, &Line::x1, &Line::y1}, *batch.mutable_points());
  fillColumn(run, &Line::width, *batch.mutable_width());
  fillColumn(run, &Line::color, *batch.mutable_rgba());
  fillColumn(run, &Line::aa, *batch.mutable_aa());
}

void addQuads(std::span<const Quad> run, v1::Quads& batch) {
  batch.set_shape(static_cast<v1::Quads::Shape>(run[0].shape));
  interleave(run, {&Quad::x, &Quad::y}, *batch.mutable_centers());
  fillColumn(run, &Quad::radius, *batch.mutable_radius());
  fillColumn(run, &Quad::color, *batch.mutable_rgba());
  fillColumn(run, &Quad::aa, *batch.mutable_aa());
  if (run[0].shape == Shape::Ring || run[0].shape == Shape::Square)
    fillColumn(run, &Quad::inner, *batch.mutable_inner());
}

void addCamera(const Camera& camera, v1::Camera& message) {
  if (const auto* flat = std::get_if<FlatCamera>(&camera)) {
    v1::FlatCamera& fields = *message.mutable_flat();
    fields.mutable_target()->Add(flat->target.begin(), flat->target.end());
    fields.mutable_pan()->Add(flat->pan.begin(), flat->pan.end());
    fields.set_zoom(flat->zoom);
    fields.set_rotation(flat->rotation);
    return;
  }
  const auto& orbit = std::get<OrbitCamera>(camera);
  v1::OrbitCamera& fields = *message.mutable_orbit();
  fields.mutable_target()->Add(orbit.target.begin(), orbit.target.end());
  fields.set_distance(orbit.distance);
  fields.set_azimuth(orbit.azimuth);
  fields.set_elevation(orbit.elevation);
  fields.set_fov(orbit.fov);
}

}  // namespace

v1::Scene sceneOf(const Canvas& canvas) {
  v1::Scene scene;
  scene.set_width(canvas.width);
  scene.set_height(canvas.height);
  if (canvas.background != 0) scene.set_background(fmt::format("#{:08x}", canvas.background));

  v1::Layer& lines = *scene.add_layers();
  lines.set_name("lines");
  forEachRun(canvas.lines, &Line::cap, [&](auto run) { addLines(run, *lines.add_items()->mutable_lines()); });
  v1::Layer& quads = *scene.add_layers();
  quads.set_name("quads");
  forEachRun(canvas.quads, &Quad::shape,
             [&](auto run) { addQuads(run, *quads.add_items()->mutable_quads()); });

  if (std::holds_alternative<std::monostate>(canvas.camera)) return scene;
  addCamera(canvas.camera, (*scene.mutable_cameras())[kCameraName]);
  for (v1::Layer& layer : *scene.mutable_layers()) {
    layer.set_camera(kCameraName);
    layer.set_kind(v1::Layer::GRAPH);
    layer.set_sizes(canvas.sizes == Sizes::World ? v1::WORLD : v1::PIXELS);
  }
  return scene;
}

}  // namespace karat::api
