#include "tests/fuzz/targets.h"

#include <google/protobuf/util/message_differencer.h>

#include <stdexcept>

#include "kernel/base/allowance.h"
#include "kernel/base/parallel.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/digest.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "kernel/scene/lower.h"

namespace karat::test {
namespace {

class FuzzAllowance final : public Allowance {
 public:
  FuzzAllowance() : Allowance({.deadline = Cancellation::Clock::now() + std::chrono::milliseconds(300)}) {
    granted_ = size_t{64} << 20;
  }

 private:
  bool grow(size_t /*bytes*/) override { return false; }
};

// One thread, so that a finding can be repeated.
bool isAccepted(const std::function<void(const Cancellation&)>& work) {
  FuzzAllowance allowance;
  try {
    const AllowanceScope scope(&allowance);
    Workers(1).run([&] { work(allowance.cancellation()); });
    return true;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Fault) throw;
  } catch (const std::bad_alloc&) {
    // A refusal too.
  }
  return false;
}

// A scene has no field for the view, so its size chooses the moment.
v1::View momentFor(const v1::Scene& scene) {
  v1::View view;
  view.set_time(0.37 * (scene.width() % 8));
  return view;
}

}  // namespace

bool fuzzValidation(std::string_view bytes) {
  v1::Scene scene;
  const bool read = isAccepted([&](const Cancellation& /*cancellation*/) {
    bytes.starts_with('{') ? readJson(std::string(bytes), scene) : readBinary(bytes, scene);
  });
  if (!read) return false;
  v1::Scene again;
  readJson(toJson(scene, ZeroValues::Omit), again);
  if (!google::protobuf::util::MessageDifferencer::Equals(scene, again))
    throw std::logic_error("a scene changed on its way through JSON");
  return isAccepted([&](const Cancellation& cancellation) { lower(scene, {}, cancellation); });
}

bool fuzzLowering(std::string_view bytes) {
  return isAccepted([&](const Cancellation& cancellation) {
    v1::Scene scene;
    readBinary(bytes, scene);
    lower(scene, momentFor(scene), cancellation);
  });
}

bool fuzzRendering(std::string_view bytes) {
  return isAccepted([&](const Cancellation& cancellation) {
    v1::Scene scene;
    readBinary(bytes, scene);
    v1::View view = momentFor(scene);
    view.set_fit_width(70);
    view.set_fit_height(45);
    view.set_format(scene.hdr() ? v1::RGBA16F : v1::RGBA8);
    const DrawList list = lower(scene, view, cancellation);
    if (digest(CpuLane().draw(list, cancellation).view()) !=
        digest(CpuLane(1).draw(list, cancellation).view()))
      throw std::logic_error("the pixels depend on the size of the bins");
  });
}

}  // namespace karat::test
