#include "server/grpc/call_watch.h"

#include <absl/status/status.h>
#include <fmt/format.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/support/server_interceptor.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <unordered_map>

namespace karat {
namespace {

namespace hooks = grpc::experimental;

struct Watchers {
  RequestObserver observer;
  std::atomic<int> open = 0;
};

class CallWatch;

// gRPC gives a handler no way to reach its call's interceptor.
struct WatchedCalls {
  std::mutex mutex;
  std::unordered_map<const grpc::ServerContextBase*, CallWatch*> watches;
};

// Never destroyed, since gRPC's threads may release a call while the process exits.
WatchedCalls& watchedCalls() {
  static auto& calls = *new WatchedCalls;
  return calls;
}

class CallWatch final : public hooks::Interceptor {
 public:
  CallWatch(hooks::ServerRpcInfo& info, std::shared_ptr<Watchers> watchers)
      : call_(info.server_context()), watchers_(std::move(watchers)) {
    const auto& headers = call_->client_metadata();
    const auto offered = headers.find(kRequestIdHeader);
    record_.id = requestIdFrom(
        offered == headers.end() ? "" : std::string_view(offered->second.data(), offered->second.size()));
    record_.method = methodLabel(info.method());
    record_.peer = call_->peer();
    call_->AddTrailingMetadata(kRequestIdHeader, record_.id);
    ++watchers_->open;
    const std::lock_guard lock(watchedCalls().mutex);
    watchedCalls().watches[call_] = this;
  }

  ~CallWatch() override {
    --watchers_->open;
    const std::lock_guard lock(watchedCalls().mutex);
    // This may outlive its call, whose place another may have taken.
    auto& watches = watchedCalls().watches;
    if (const auto found = watches.find(call_); found != watches.end() && found->second == this)
      watches.erase(found);
  }

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(hooks::InterceptionHookPoints::PRE_SEND_STATUS)) {
      const std::lock_guard lock(mutex_);
      setStatus(record_, batch->GetSendStatus());
      record_.seconds = std::chrono::duration<double>(Clock::now() - started_).count();
      watchers_->observer(record_);
    }
    batch->Proceed();
  }

  void add(const RequestTrace& trace) {
    const std::lock_guard lock(mutex_);
    RequestTrace& total = record_.trace;
    for (size_t stage = 0; stage < total.seconds.size(); ++stage)
      total.seconds[stage] += trace.seconds[stage];
    total.peakBytes = std::max(total.peakBytes, trace.peakBytes);
    if (!trace.lane) return;
    total.lane = trace.lane;
    total.laneReason = trace.laneReason;
  }

  void recordPart(uint64_t id, const grpc::Status& status, const RequestTrace& trace) const {
    RequestRecord part{.id = fmt::format("{}/{}", record_.id, id),
                       .method = record_.method + ".request",
                       .peer = record_.peer,
                       .seconds = std::accumulate(trace.seconds.begin(), trace.seconds.end(), 0.0),
                       .trace = trace};
    setStatus(part, status);
    watchers_->observer(part);
  }

 private:
  using Clock = std::chrono::steady_clock;

  grpc::ServerContextBase* const call_;
  const std::shared_ptr<Watchers> watchers_;
  const Clock::time_point started_ = Clock::now();
  std::mutex mutex_;
  RequestRecord record_;
};

class CallWatchFactory final : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit CallWatchFactory(std::shared_ptr<Watchers> watchers) : watchers_(std::move(watchers)) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* info) override {
    return isHealthCall(info->method()) ? nullptr : new CallWatch(*info, watchers_);
  }

 private:
  std::shared_ptr<Watchers> watchers_;
};

CallWatch& watchOf(const grpc::ServerContextBase& call) {
  const std::lock_guard lock(watchedCalls().mutex);
  return *watchedCalls().watches.at(&call);
}

}  // namespace

bool isHealthCall(std::string_view path) {
  return path == "/grpc.health.v1.Health/Check" || path == "/grpc.health.v1.Health/Watch";
}

std::string methodLabel(std::string_view path) {
  constexpr std::string_view kPrefix = "/karat.v1.Karat/";
  static const auto& service = *v1::InfoRequest::descriptor()->file()->FindServiceByName("Karat");
  if (!path.starts_with(kPrefix)) return "other";
  const std::string name(path.substr(kPrefix.size()));
  return service.FindMethodByName(name) ? name : "other";
}

void setStatus(RequestRecord& record, const grpc::Status& status) {
  using enum RequestRecord::Outcome;
  // Abseil's codes are gRPC's.
  record.status = absl::StatusCodeToString(static_cast<absl::StatusCode>(status.error_code()));
  record.outcome = status.ok() ? Success : status.error_code() == grpc::INTERNAL ? Fault : Refusal;
  record.error = status.error_message();
}

std::shared_ptr<const std::atomic<int>> watchCalls(grpc::ServerBuilder& builder, RequestObserver observer) {
  const auto watchers = std::make_shared<Watchers>();
  watchers->observer = std::move(observer);
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<CallWatchFactory>(watchers));
  builder.experimental().SetInterceptorCreators(std::move(factories));
  return {watchers, &watchers->open};
}

void recordWork(const grpc::ServerContextBase& call, const RequestTrace& trace) { watchOf(call).add(trace); }

void recordStreamRequest(const grpc::ServerContextBase& call, uint64_t id, const grpc::Status& status,
                         const RequestTrace& trace) {
  watchOf(call).recordPart(id, status, trace);
}

}  // namespace karat
