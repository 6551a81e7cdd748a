// Items that become plain items when a scene is planned, at the request's time: graphs, decorations, whatever
// has keyframes. The parts take the item's place, so cameras, clips and groups apply to them as to any other,
// and their shapes and errors count as the item's own.
#pragma once

#include <google/protobuf/arena.h>

#include <atomic>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "kernel/scene/fields.h"

namespace karat {

struct PathLink;
struct Place;

struct Part {
  const v1::Item* item = nullptr;
  // Where it stands within the item, for errors and picking.
  const char* field = nullptr;
  // Picking looks through light and shadow.
  bool pickable = true;
  // What picking reports for each instance of a batch. Empty if that is the instance's own number.
  std::vector<uint32_t> owners;
  // Two or three numbers. With them the part faces the viewer, its origin lies there, and its unit is a size.
  std::vector<double> pin;
};

// All of one plan's expansions. It owns their parts.
class Expander {
 public:
  // While `estimating`, bulk is counted and not made.
  Expander(const v1::Scene& scene, const v1::View& view, Palette& palette, bool estimating);

  // Nothing if the item is plain. Errors start with a field of its kind. A part may expand again.
  std::optional<std::vector<const Part*>> expand(const v1::Item& item, const Place& place);

  // For an item with an animation: groups that hold it as it is at this time. Errors start with a field of
  // the item. Inside them a stand-in takes the item's place, for which pathOf returns `path`.
  const Part& pose(const v1::Item& item, const PathLink* path);
  const PathLink* pathOf(const v1::Item& standIn) const;

  void supersample(uint32_t samples) { samples_ = samples; }
  bool effects() const { return effects_; }
  // Those that were left unmade.
  uint64_t estimatedInstances() const { return estimating_ ? instances_.load() : 0; }

 private:
  friend class Expansion;

  v1::Item& newItem() { return *google::protobuf::Arena::CreateMessage<v1::Item>(&arena_); }

  const v1::Scene& scene_;
  Palette& palette_;
  double time_;
  bool effects_;
  bool estimating_;
  uint32_t samples_ = 1;
  std::atomic<uint64_t> instances_ = 0;
  google::protobuf::Arena arena_;
  std::deque<Part> parts_;
  std::unordered_map<const v1::Item*, const PathLink*> standIns_;
};

// What one item expands into. Its parts are drawn in the order in which they are added.
class Expansion {
 public:
  Expansion(Expander& expander, const Place& where);

  const v1::Scene& scene;
  const Palette& palette;
  const Place& place;
  const double time;
  const bool effects;  // false under the policy NONE
  const bool estimating;
  const uint32_t samples;  // of the canvas's pixels along one of the finished frame's

  // An empty item to fill in. Its messages lie in an arena, so it may borrow the scene's own, and never copy
  // their columns, through unsafe_arena_set_allocated.
  v1::Item& add(const char* field = nullptr);
  // The same, for light or shadow.
  v1::Item& addUnpickable();
  // The one added last.
  Part& part() { return expander_.parts_.back(); }

  // Comes before making that many instances, and refuses too many. If it is false, make none. Any thread may
  // call it.
  bool afford(uint64_t instances);

  std::vector<const Part*> parts() && { return std::move(parts_); }

 private:
  Expander& expander_;
  std::vector<const Part*> parts_;
};

}  // namespace karat
