#include "server/host/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "kernel/draw/frame.h"

namespace karat {
namespace {

// A thumbnail's stages take tens of microseconds, and the default deadline is a minute.
const prometheus::Histogram::BucketBoundaries& secondsBuckets() {
  static const prometheus::Histogram::BucketBoundaries buckets{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005,
                                                               0.01,   0.025,   0.05,   0.1,   0.25,   0.5,
                                                               1,      2.5,     5,      10,    30,     60};
  return buckets;
}

}  // namespace

struct Metrics::Families {
  template <typename Kind>
  prometheus::Family<Kind>& add(prometheus::detail::Builder<Kind> builder, const char* name,
                                const char* help) {
    return builder.Name(name).Help(help).Register(registry);
  }

  using Counters = prometheus::Family<prometheus::Counter>;
  using Histograms = prometheus::Family<prometheus::Histogram>;

  prometheus::Registry registry;
  Counters& requests =
      add(prometheus::BuildCounter(), "karat_requests_total", "Requests that have been answered.");
  Histograms& latency = add(prometheus::BuildHistogram(), "karat_request_seconds",
                            "Time from a request's arrival to its reply.");
  Histograms& stages =
      add(prometheus::BuildHistogram(), "karat_stage_seconds", "Time that work spent in a stage.");
  Counters& frames = add(prometheus::BuildCounter(), "karat_frames_total", "Frames that have been drawn.");
  Counters& fallbacks = add(prometheus::BuildCounter(), "karat_fallbacks_total",
                            "Frames that the CPU drew because no GPU could.");
  std::vector<prometheus::Histogram*> byStage;
};

// Series start at zero, so that rate() sees their first rise.
Metrics::Metrics() : families_(std::make_unique<Families>()) {
  for (const char* stage : kStageNames)
    families_->byStage.push_back(&families_->stages.Add({{"stage", stage}}, secondsBuckets()));
  for (const v1::Lane lane : {v1::CPU, v1::GPU}) families_->frames.Add({{"lane", v1::Lane_Name(lane)}});
  for (int reason = v1::NO_LOADER; reason <= v1::LaneReason_MAX; ++reason)
    families_->fallbacks.Add({{"reason", v1::LaneReason_Name(reason)}});
}

Metrics::~Metrics() = default;

void Metrics::countRequest(const RequestRecord& record) {
  families_->requests.Add({{"method", record.method}, {"status", record.status}}).Increment();
  // Refusals are quick, and would make an overloaded server look fast.
  if (record.outcome == RequestRecord::Outcome::Success)
    families_->latency.Add({{"method", record.method}}, secondsBuckets()).Observe(record.seconds);
}

void Metrics::countWork(const RequestTrace& trace) {
  for (size_t stage = 0; stage < kStageNames.size(); ++stage) {
    if (trace.seconds[stage] > 0) families_->byStage[stage]->Observe(trace.seconds[stage]);
  }
  if (!trace.lane) return;
  families_->frames.Add({{"lane", v1::Lane_Name(*trace.lane)}}).Increment(trace.frames);
  if (trace.laneReason >= v1::NO_LOADER)
    families_->fallbacks.Add({{"reason", v1::LaneReason_Name(trace.laneReason)}}).Increment(trace.frames);
}

std::string Metrics::scrape(const ServerState& state) const {
  std::vector<prometheus::MetricFamily> all = families_->registry.Collect();
  const auto add = [&](const std::string& name, const char* help, double value) {
    prometheus::ClientMetric metric;
    metric.gauge.value = metric.counter.value = value;
    const auto type =
        name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    all.push_back({name, help, type, {metric}});
  };
  add("karat_queue_length", "Requests that wait for a turn or for memory.", state.load.waiting);
  add("karat_running_requests", "Requests that are being worked on.", state.load.running);
  add("karat_memory_held_bytes", "Memory that requests hold.", state.load.heldBytes);
  add("karat_memory_budget_bytes", "Memory that requests may hold.", state.load.capacityBytes);
  add("karat_ready", "1 while health says SERVING.", state.ready ? 1 : 0);
  add("karat_gpus", "Hardware GPUs that can draw.", state.gpus);
  add("karat_pixel_revision", "The revision of the pixels that this release draws.", kPixelRevision);
  add("karat_dropped_log_lines_total", "Lines that the log's reader was too slow for.",
      state.droppedLogLines);
  return prometheus::TextSerializer().Serialize(all);
}

}  // namespace karat
