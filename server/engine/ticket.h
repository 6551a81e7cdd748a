// One request's place in a server, from its first byte until its reply has been sent.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <optional>
#include <stop_token>

#include "kernel/base/allowance.h"
#include "server/engine/trace.h"

namespace karat {

class Admission;

// What the rest of a request is expected to take.
struct Demand {
  size_t leastBytes = 0;  // certain: if this is too much, the request can never fit
  size_t bytes = 0;       // likely
  double seconds = 0;     // of one core
};

// Made by Admission::admit. Dropping it gives back all that it holds, which must happen before the Engine
// goes.
class Ticket final : public Allowance {
 public:
  Ticket(Admission& admission, Cancellation cancellation)
      : Allowance(std::move(cancellation)), admission_(admission) {}
  ~Ticket() override;

  // Before its work is posted: makes room for that many more bytes of body. Throws Overloaded, or OverLimit
  // if the body is too large for this server.
  void reserveBody(size_t bytes);

  // After its work: gives back all but the reply's memory.
  void keepOnly(size_t replyBytes);
  // Fires if the reply has then not been sent within the default deadline. The face should drop the call.
  std::stop_token unread() const { return unread_.get_token(); }

  const RequestTrace& trace() const { return trace_; }

  // Within its work: waits for a turn that suits the demand, and for its memory. Throws Overloaded or
  // OverLimit. Does nothing on a thread that runs no ticket's work.
  static void expect(const Demand& demand);

 private:
  friend class Admission;
  friend RequestTrace* currentTrace();
  using Clock = Cancellation::Clock;
  enum class State { Open, Running, Parked, Finished };

  bool grow(size_t bytes) override;

  static Ticket*& current();

  Admission& admission_;
  std::stop_source unread_;
  RequestTrace trace_;
  std::condition_variable_any resumed_;

  // Admission's lock guards the rest.
  uint64_t number_ = 0;  // in order of arrival; 0 if it was not admitted
  State state_ = State::Open;
  Clock::time_point since_;  // in that state
  size_t tier_ = 0;
  size_t bodyBytes_ = 0;
  size_t held_ = 0;     // of the budget
  size_t awaited_ = 0;  // what it will hold, while it is parked
  size_t denied_ = 0;   // the most that it asked for in vain
  double seconds_ = 0;  // of work, as estimated
};

}  // namespace karat
