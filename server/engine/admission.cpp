#include "server/engine/admission.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <new>
#include <system_error>

#include "kernel/base/buffer.h"
#include "kernel/base/heap.h"
#include "kernel/text/font_store.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

// Where the second and third tiers begin, in seconds of one core.
constexpr std::array kTierFloors{0.004, 0.5};
// A tier takes no more once those that wait in it would keep every core busy for this long.
constexpr double kLongestBacklog = 10;
// Some costs cannot be foreseen. A request that stays this long in the first tier no longer fills a turn
// there, up to a multiple of the turns.
constexpr auto kOverstay = 50ms;
constexpr size_t kMostOverstayers = 8;

// A call's own bookkeeping, and then that of a thread that waits with it.
constexpr size_t kBytesPerTicket = size_t{32} << 10;
constexpr size_t kBytesPerThread = size_t{512} << 10;
constexpr size_t kGrowthStep = size_t{1} << 20;
// Parsing and lowering, for each byte of a body.
constexpr double kSecondsPerBodyByte = 3e-9;
constexpr size_t kBytesPerBodyByte = 2;

double inMiB(size_t bytes) { return std::ceil(static_cast<double>(bytes) / (1 << 20)); }

}  // namespace

// What is allocated under the lock must not ask for it again.
class Admission::Lock : AllowanceScope, public std::unique_lock<std::mutex> {
 public:
  explicit Lock(const Admission& admission) : AllowanceScope(nullptr), unique_lock(admission.mutex_) {}
};

Admission::Admission(const ServerLimits& limits, int gpus)
    : limits_(limits),
      shares_(shareMemory(limits, gpus)),
      turns_(limits.threads + 3 * gpus),
      budget_(shares_.requests) {
  if (limits.memoryBytes < kLeastServerMemory) {
    fail(ErrorCode::BadInput, "a server needs at least {} MiB of memory, and its limit is {} MiB",
         inMiB(kLeastServerMemory), limits.memoryBytes >> 20);
  }
  for (Tier& tier : tiers_) tier.workers = std::make_unique<Workers>(limits.threads);
  limitIdleBuffers(shares_.idleBuffers);
  limitKeptFonts(shares_.fonts);
  keepHeapTight(limits.threads);
  sweeper_ = std::jthread([this](const std::stop_token& stop) { sweep(stop); });
  idle_ = 1;
  threads_.start([this] { serve(); });
}

Admission::~Admission() {
  const Lock lock(*this);
  closing_ = true;
  posted_.notify_all();
}

Load Admission::load() const {
  const Lock lock(*this);
  Load load{.waiting = jobs_.size(), .heldBytes = budget_.held(), .capacityBytes = budget_.capacity()};
  for (const Tier& tier : tiers_) {
    load.waiting += tier.parked.size();
    load.running += tier.running.size();
  }
  return load;
}

std::chrono::milliseconds Admission::retryAfter() {
  const Lock lock(*this);
  const double drained = backlogSeconds(tiers_[1]) + backlogSeconds(tiers_[2]);
  constexpr double kGoldenRatio = 0.618034;
  const double spread = 1 + std::fmod(kGoldenRatio * static_cast<double>(++hints_), 1.0);
  return std::chrono::ceil<std::chrono::milliseconds>(Seconds(std::clamp(drained / 2, 0.2, 4.0) * spread));
}

std::shared_ptr<Ticket> Admission::admit(Cancellation cancellation) {
  if (cancellation.deadline == Clock::time_point::max())
    cancellation.deadline = Clock::now() + limits_.deadline;
  auto ticket = std::make_shared<Ticket>(*this, std::move(cancellation));
  const Lock lock(*this);
  if (open_ >= static_cast<size_t>(limits_.queue)) {
    fail(ErrorCode::Overloaded, "the server is busy: it already holds {} requests", open_);
  }
  if (!budget_.allows(0, kBytesPerTicket, false)) throw memoryRefusal(kBytesPerTicket);
  hold(*ticket, kBytesPerTicket);
  ticket->number_ = ++admitted_;
  ++open_;
  return ticket;
}

void Admission::reserveBody(Ticket& ticket, size_t bytes) {
  const Lock lock(*this);
  if (bytes > shares_.mostBodyBytes - ticket.bodyBytes_) throw bodyOverLimit(shares_.mostBodyBytes);
  const size_t wanted = kBytesPerTicket + recycledCapacity(ticket.bodyBytes_ + bytes);
  if (!hasRoomFor(ticket, wanted)) throw memoryRefusal(wanted);
  ticket.bodyBytes_ += bytes;
  hold(ticket, wanted);
}

void Admission::post(std::shared_ptr<Ticket> ticket, std::function<void()> work,
                     std::function<void(std::exception_ptr)> done) {
  const Lock lock(*this);
  ticket->since_ = Clock::now();
  jobs_.push_back({std::move(ticket), std::move(work), std::move(done)});
  callThread();
}

void Admission::run(const std::shared_ptr<Ticket>& ticket, const std::function<void()>& work) {
  const auto outcome = std::make_shared<std::promise<std::exception_ptr>>();
  post(ticket, std::cref(work),
       [outcome](std::exception_ptr failure) { outcome->set_value(std::move(failure)); });
  if (const std::exception_ptr failure = outcome->get_future().get()) std::rethrow_exception(failure);
}

void Admission::callThread() {
  if (jobs_.empty() || (watching_ > 0 && nextFirstTurn() > Clock::now())) return;
  if (idle_ > 0) return posted_.notify_one();
  try {
    threads_.start([this] { serve(); });
    ++idle_;
  } catch (const std::system_error&) {
    // The job goes to the next thread that finishes.
  }
}

Admission::Clock::time_point Admission::nextFirstTurn() const {
  const std::vector<Ticket*>& running = tiers_[0].running;  // in the order in which they started
  if (running.size() < turns_) return Clock::time_point::min();
  if (running.size() >= turns_ * kMostOverstayers) return Clock::now() + kOverstay;
  return running[running.size() - turns_]->since_ + kOverstay;
}

void Admission::serve() {
  std::unique_lock lock(mutex_);
  while (!jobs_.empty() || (!closing_ && idle_ <= 2 * turns_)) {
    if (jobs_.empty()) {
      posted_.wait(lock);
    } else if (const Clock::time_point turn = nextFirstTurn(); turn > Clock::now()) {
      ++watching_;
      posted_.wait_until(lock, turn);
      --watching_;
    } else {
      Job job = std::move(jobs_.front());
      jobs_.pop_front();
      --idle_;
      // Small requests side by side are quickest with a core each.
      Workers& workers = open_ == 1 ? *tiers_[0].workers : oneThread_;
      start(*job.ticket);
      callThread();
      lock.unlock();

      std::exception_ptr failure = attempt(job, workers);
      job.work = nullptr;
      // Before the budget counts it as free again.
      if (job.ticket->trace_.peakBytes > shares_.requests / 16) returnFreedMemory();
      lock.lock();
      stop(*job.ticket, Ticket::State::Finished);
      lock.unlock();
      if (observer_) observer_(job.ticket->trace());
      job.done(std::move(failure));
      job = {};
      lock.lock();
      ++idle_;
    }
  }
  --idle_;
}

std::exception_ptr Admission::attempt(const Job& job, Workers& workers) {
  Ticket& ticket = *job.ticket;
  std::exception_ptr failure;
  Ticket::current() = &ticket;
  try {
    const AllowanceScope scope(&ticket);
    workers.run([&] {
      ticket.cancellation().throwIfFired();
      expect(ticket, {.bytes = ticket.bodyBytes_ * kBytesPerBodyByte,
                      .seconds = static_cast<double>(ticket.bodyBytes_) * kSecondsPerBodyByte});
      job.work();
    });
  } catch (const std::bad_alloc&) {
    failure = std::make_exception_ptr(Error(ErrorCode::Overloaded, "the server is out of memory"));
  } catch (...) {
    failure = std::current_exception();
  }
  Ticket::current() = nullptr;
  if (!ticket.refused()) return failure;
  const Lock lock(*this);
  return std::make_exception_ptr(memoryRefusal(ticket.denied_));
}

bool Admission::grow(Ticket& ticket, size_t bytes) {
  const Lock lock(*this);
  if (bytes <= ticket.granted_) return true;
  const size_t wanted = ticket.held_ + (bytes - ticket.granted_);
  for (const size_t held : {wanted + kGrowthStep, wanted}) {
    if (!budget_.allows(ticket.held_, held, true)) continue;
    grant(ticket, held);
    return true;
  }
  ticket.denied_ = std::max(ticket.denied_, wanted);
  return false;
}

void Admission::expect(Ticket& ticket, const Demand& demand) {
  Lock lock(*this);
  const size_t inUse = ticket.held_ - ticket.granted_ + ticket.used();
  if (inUse + demand.leastBytes > budget_.mostForOne()) throw memoryRefusal(inUse + demand.leastBytes);
  const size_t wanted = std::max(
      ticket.held_,
      std::min(inUse + std::max(demand.bytes, demand.leastBytes) + kBytesPerThread, budget_.mostForOne()));
  const size_t tier = std::max<size_t>(
      ticket.tier_, std::ranges::upper_bound(kTierFloors, demand.seconds) - kTierFloors.begin());

  if (tier > ticket.tier_ || !hasRoomFor(ticket, wanted)) {
    // The first tier has no waiting room, so one that waits only for memory does so in the second.
    const size_t room = std::max<size_t>(tier, 1);
    // What it was granted and has not used would only keep others waiting too.
    const size_t kept = std::min(ticket.held_, inUse + kBytesPerThread);
    ticket.granted_ -= ticket.held_ - kept;
    hold(ticket, kept);
    requireRoomToPark(ticket, room, wanted);
    stop(ticket, Ticket::State::Parked);
    callThread();
    ticket.tier_ = room;
    ticket.awaited_ = wanted;
    ticket.seconds_ = demand.seconds;
    std::vector<Ticket*>& parked = tiers_[room].parked;
    parked.insert(std::ranges::upper_bound(parked, ticket.number_, {}, &Ticket::number_), &ticket);
    if (!awaitTurn(ticket, lock)) return ticket.cancellation().throwIfFired();
    // As in the first tier, enough requests side by side are quickest with a core each. The longest are never
    // left with one, since the others may end long before them.
    const bool fillsCores = 3 * open_ >= 2 * static_cast<size_t>(limits_.threads);
    (room == 1 && fillsCores ? oneThread_ : *tiers_[room].workers).takeOver();
  }
  grant(ticket, wanted);
}

bool Admission::awaitTurn(Ticket& ticket, Lock& lock) {
  resumeParked();
  const Cancellation& cancellation = ticket.cancellation();
  if (ticket.resumed_.wait_until(lock, cancellation.stop, cancellation.deadline,
                                 [&] { return ticket.state_ == Ticket::State::Running; }))
    return true;
  std::erase(tiers_[ticket.tier_].parked, &ticket);
  start(ticket);
  resumeParked();
  return false;
}

// Whoever frees a turn hands it on. If those that wait all woke to look, one after another would have to be
// scheduled, and most cores would lie idle behind a long queue.
void Admission::resumeParked() {
  const auto canResume = [&](const Tier& tier) {
    const Ticket* first = tier.parked.empty() ? nullptr : tier.parked.front();
    return first && isNext(*first) && hasRoomFor(*first, first->awaited_);
  };
  while (true) {
    const auto tier = std::ranges::find_if(tiers_, canResume);
    if (tier == tiers_.end()) return;
    Ticket& ticket = *tier->parked.front();
    tier->parked.erase(tier->parked.begin());
    start(ticket);
    grant(ticket, ticket.awaited_);
    ticket.resumed_.notify_one();
  }
}

void Admission::grant(Ticket& ticket, size_t wanted) {
  ticket.granted_ += wanted - ticket.held_;
  hold(ticket, wanted);
}

void Admission::requireRoomToPark(const Ticket& ticket, size_t tier, size_t bytes) const {
  // One stream keeps this many open, and is never refused for its own requests' work.
  const bool crowded = tiers_[tier].parked.size() >= 2 * turns_;
  if (const double backlog = backlogSeconds(tiers_[tier]); crowded && backlog > kLongestBacklog) {
    fail(ErrorCode::Overloaded, "the server is busy: {:.0f} s of work is waiting", backlog);
  }
  // Half of the queue stays open to small requests.
  if (crowded && tiers_[tier].parked.size() >= static_cast<size_t>(limits_.queue) / 4) {
    fail(ErrorCode::Overloaded, "the server is busy: {} requests of this size are waiting",
         tiers_[tier].parked.size());
  }
  // Those that wait must not hold so much between them that one of them could never go on.
  size_t held = ticket.held_;
  size_t mostLacking = bytes - ticket.held_;
  for (const Tier& each : tiers_) {
    for (const Ticket* other : each.parked) {
      held += other->held_;
      mostLacking = std::max(mostLacking, other->awaited_ - other->held_);
    }
  }
  if (held + mostLacking > budget_.mostForOne()) throw memoryRefusal(bytes);
}

bool Admission::isNext(const Ticket& ticket) const {
  const Tier& tier = tiers_[ticket.tier_];
  return tier.parked.front() == &ticket && tier.running.size() < turns_;
}

// An older request that lacks only memory is not overtaken for ever by smaller ones.
bool Admission::hasRoomFor(const Ticket& ticket, size_t bytes) const {
  size_t aside = 0;
  for (const Tier& tier : tiers_) {
    const Ticket* other = tier.parked.empty() ? nullptr : tier.parked.front();
    if (other && other->number_ < ticket.number_ && isNext(*other)) aside += other->awaited_ - other->held_;
  }
  return budget_.allows(ticket.held_, bytes, ticket.state_ != Ticket::State::Open, aside);
}

double Admission::backlogSeconds(const Tier& tier) const {
  double seconds = 0;
  for (const Ticket* ticket : tier.parked) seconds += ticket->seconds_;
  return seconds / limits_.threads;
}

void Admission::start(Ticket& ticket) {
  const Clock::time_point now = Clock::now();
  ticket.trace_.secondsIn(Stage::Queue) += Seconds(now - std::exchange(ticket.since_, now)).count();
  ticket.state_ = Ticket::State::Running;
  tiers_[ticket.tier_].running.push_back(&ticket);
}

void Admission::stop(Ticket& ticket, Ticket::State next) {
  std::erase(tiers_[ticket.tier_].running, &ticket);
  ticket.state_ = next;
  ticket.since_ = Clock::now();
  if (next == Ticket::State::Finished) --open_;
  if (ticket.tier_ > 0) resumeParked();
}

void Admission::hold(Ticket& ticket, size_t bytes) {
  const bool frees = bytes < ticket.held_;
  budget_.change(std::exchange(ticket.held_, bytes), bytes);
  if (ticket.state_ != Ticket::State::Finished)
    ticket.trace_.peakBytes = std::max(ticket.trace_.peakBytes, bytes);
  if (frees) resumeParked();
}

void Admission::keepOnly(Ticket& ticket, size_t replyBytes) {
  const Lock lock(*this);
  hold(ticket, std::min(ticket.held_, kBytesPerTicket + recycledCapacity(replyBytes)));
  replying_.insert(&ticket);
}

void Admission::release(Ticket& ticket) {
  const Lock lock(*this);
  if (ticket.number_ != 0 && ticket.state_ != Ticket::State::Finished) --open_;
  replying_.erase(&ticket);
  hold(ticket, 0);
}

void Admission::sweep(const std::stop_token& stop) {
  std::condition_variable_any timer;
  uint64_t swept = 0;
  std::unique_lock lock(mutex_);
  while (!timer.wait_for(lock, stop, std::min(limits_.deadline / 2 + 1ms, 1000ms),
                         [&] { return stop.stop_requested(); })) {
    std::vector<std::stop_source> overdue;
    for (const Ticket* ticket : replying_) {
      if (Clock::now() - ticket->since_ > limits_.deadline) overdue.push_back(ticket->unread_);
    }
    const bool worked = std::exchange(swept, admitted_) != admitted_;
    lock.unlock();
    freeBuffersIdleFor(5s);
    // Otherwise each of malloc's arenas creeps up to the most that it has ever held.
    if (worked) returnFreedMemory();
    for (std::stop_source& unread : overdue) unread.request_stop();
    lock.lock();
  }
}

Error Admission::memoryRefusal(size_t bytes) const {
  if (bytes > budget_.mostForOne()) {
    return {
        ErrorCode::OverLimit,
        fmt::format("the request needs at least {} MiB of memory, over the {} MiB that one may have within "
                    "this server's limit of {} MiB",
                    inMiB(bytes), budget_.mostForOne() >> 20, limits_.memoryBytes >> 20)};
  }
  return {ErrorCode::Overloaded, "the server is busy: other requests hold the memory that this one needs"};
}

}  // namespace karat
