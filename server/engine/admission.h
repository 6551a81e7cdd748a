// Decides which of a server's requests run, wait or are refused. All faces share one.
//
// Every request starts in the first of three tiers, each with its own turns. As its size becomes known it
// moves to a later tier and waits there, so a request only ever queues behind others of about its own cost.
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "kernel/base/parallel.h"
#include "server/engine/limits.h"
#include "server/engine/memory_budget.h"
#include "server/engine/spare_threads.h"
#include "server/engine/ticket.h"

namespace karat {

struct Load {
  size_t waiting = 0;
  size_t running = 0;
  size_t heldBytes = 0;
  size_t capacityBytes = 0;
};

// Any number of threads may call at once.
class Admission {
 public:
  // Takes resolved limits. Each GPU adds turns, so that frames on it leave no core idle.
  explicit Admission(const ServerLimits& limits, int gpus = 0);
  // Work that has been posted is run first.
  ~Admission();

  const ServerLimits& limits() const { return limits_; }
  const MemoryShares& shares() const { return shares_; }
  Load load() const;
  // Before any work is posted. It is called after each piece of work, and must not throw.
  void observe(std::function<void(const RequestTrace&)> observer) { observer_ = std::move(observer); }
  // What to tell a caller that was refused as Overloaded. It varies, so that callers do not all return at
  // once.
  std::chrono::milliseconds retryAfter();

  // Never blocks. Throws Overloaded. The ticket's cancellation has the default deadline if this one has none.
  std::shared_ptr<Ticket> admit(Cancellation cancellation = {});

  // Never blocks. `work` runs within the ticket's allowance, once for each ticket. `done` follows on the same
  // thread with what `work` threw, or null, and must not throw.
  void post(std::shared_ptr<Ticket> ticket, std::function<void()> work,
            std::function<void(std::exception_ptr)> done);
  // The same, but waits, and throws what `work` threw.
  void run(const std::shared_ptr<Ticket>& ticket, const std::function<void()>& work);

 private:
  friend class Ticket;
  using Clock = Cancellation::Clock;
  class Lock;

  struct Job {
    std::shared_ptr<Ticket> ticket;
    std::function<void()> work;
    std::function<void(std::exception_ptr)> done;
  };

  struct Tier {
    // Its own, because a loop waits for whatever already fills the set of threads that it uses.
    std::unique_ptr<Workers> workers;
    std::vector<Ticket*> running;
    std::vector<Ticket*> parked;  // oldest first
  };

  // For Ticket.
  void reserveBody(Ticket& ticket, size_t bytes);
  bool grow(Ticket& ticket, size_t bytes);
  void expect(Ticket& ticket, const Demand& demand);
  void keepOnly(Ticket& ticket, size_t replyBytes);
  void release(Ticket& ticket);

  void serve();
  std::exception_ptr attempt(const Job& job, Workers& workers);
  // About once a second: drops replies that go unread, and gives freed memory back.
  void sweep(const std::stop_token& stop);

  // These need the lock.
  void callThread();
  Clock::time_point nextFirstTurn() const;
  void hold(Ticket& ticket, size_t bytes);
  // Raises what it holds, and lets its work spend the difference.
  void grant(Ticket& ticket, size_t wanted);
  // For one that is parked. False if it was cancelled first; either way it is then running.
  bool awaitTurn(Ticket& ticket, Lock& lock);
  void resumeParked();
  void start(Ticket& ticket);
  void stop(Ticket& ticket, Ticket::State next);
  void requireRoomToPark(const Ticket& ticket, size_t tier, size_t bytes) const;
  bool isNext(const Ticket& ticket) const;
  bool hasRoomFor(const Ticket& ticket, size_t bytes) const;
  double backlogSeconds(const Tier& tier) const;
  Error memoryRefusal(size_t bytes) const;

  const ServerLimits limits_;
  const MemoryShares shares_;
  const size_t turns_;  // in each tier
  Workers oneThread_{1};
  std::function<void(const RequestTrace&)> observer_;

  mutable std::mutex mutex_;
  std::condition_variable posted_;
  MemoryBudget budget_;
  std::deque<Job> jobs_;  // not yet started
  std::array<Tier, 3> tiers_;
  std::set<Ticket*> replying_;
  size_t open_ = 0;  // tickets whose work is not finished
  uint64_t admitted_ = 0;
  uint64_t hints_ = 0;
  size_t idle_ = 0;      // threads that run no job
  size_t watching_ = 0;  // those of them that will wake for the next turn
  bool closing_ = false;

  std::jthread sweeper_;
  SpareThreads threads_;  // last, so that they end before the rest goes
};

}  // namespace karat
