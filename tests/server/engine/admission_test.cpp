// Which requests run, wait or are refused, with work that stands still until the test lets it go.
#include "server/engine/admission.h"

#include <future>
#include <list>

#include "kernel/base/buffer.h"
#include "kernel/base/file.h"
#include "kernel/base/machine.h"
#include "kernel/base/scratch.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/waiting.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using test::eventually;
using test::FailsWith;

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr Demand kLongWork{.seconds = 6};

// A request that states its demand, and then holds its turn until it is let go.
class HeldRequest {
 public:
  HeldRequest(Admission& admission, const Demand& demand) {
    admission.post(
        admission.admit({stop_.get_token()}),
        [this, demand] {
          Ticket::expect(demand);
          running_ = true;
          running_.wait(true);
        },
        [ended = ended_](const std::exception_ptr& failure) {
          failure ? ended->set_exception(failure) : ended->set_value();
        });
  }
  ~HeldRequest() {
    cancel();
    while (outcome_.wait_for(1ms) != std::future_status::ready) letGo();
  }

  bool running() const { return running_; }
  bool starts() const {
    return eventually([&] { return running(); });
  }
  void cancel() { stop_.request_stop(); }
  // Throws what the request did.
  void finish() {
    letGo();
    outcome_.get();
  }

 private:
  void letGo() {
    running_ = false;
    running_.notify_all();
  }

  std::stop_source stop_;
  std::atomic<bool> running_ = false;
  std::shared_ptr<std::promise<void>> ended_ = std::make_shared<std::promise<void>>();
  std::shared_future<void> outcome_ = ended_->get_future();
};

class Admitting : public testing::Test {
 protected:
  HeldRequest& run(const Demand& demand) {
    HeldRequest& request = held_.emplace_back(admission_, demand);
    EXPECT_TRUE(request.starts());
    return request;
  }

  HeldRequest& park(const Demand& demand) {
    const Load before = admission_.load();
    HeldRequest& request = held_.emplace_back(admission_, demand);
    // Work starts in order, so once this has run, that has started too.
    serve([] {});
    EXPECT_TRUE(eventually([&] { return admission_.load().running == before.running; }));
    EXPECT_EQ(admission_.load().waiting, before.waiting + 1);
    return request;
  }

  void serve(const std::function<void()>& work) { admission_.run(admission_.admit(), work); }
  size_t share(double part) const { return static_cast<size_t>(part * admission_.shares().requests); }

  Admission admission_{{.memoryBytes = 512 * kMebibyte, .threads = 1, .queue = 8}};
  std::list<HeldRequest> held_;
};

TEST_F(Admitting, AFullQueueRefusesUntilARequestEnds) {
  std::vector<std::shared_ptr<Ticket>> tickets(8);
  for (auto& ticket : tickets) ticket = admission_.admit();
  EXPECT_THAT([&] { admission_.admit(); }, FailsWith(ErrorCode::Overloaded, "8 requests"));
  tickets.pop_back();
  serve([] {});
  tickets.clear();
  EXPECT_TRUE(eventually([&] { return admission_.load().heldBytes == 0; }));
}

TEST_F(Admitting, ABacklogOfWorkRefusesMoreOfItsSizeWithALongerHint) {
  const auto idleHint = admission_.retryAfter();
  run(kLongWork);
  park(kLongWork);
  park(kLongWork);
  EXPECT_THAT([&] { serve([] { Ticket::expect(kLongWork); }); },
              FailsWith(ErrorCode::Overloaded, "12 s of work"));
  EXPECT_GT(admission_.retryAfter(), 5 * idleHint);
  EXPECT_NE(admission_.retryAfter(), admission_.retryAfter());
}

TEST_F(Admitting, SmallerRequestsPassLargerOnesWhichKeepTheirOrder) {
  HeldRequest& first = run(kLongWork);
  HeldRequest& second = park(kLongWork);
  HeldRequest& third = park(kLongWork);
  serve([] { Ticket::expect({.seconds = 0.1}); });
  EXPECT_FALSE(second.running());
  first.finish();
  EXPECT_TRUE(second.starts());
  EXPECT_FALSE(third.running());
}

TEST(AdmittingOnManyCores, EnoughMiddlingRequestsGetAThreadEachButLongOnesAll) {
  Admission admission({.memoryBytes = 512 * kMebibyte, .threads = 6, .queue = 64});
  const auto threadsFor = [&](const Demand& demand) {
    int threads = 0;
    admission.run(admission.admit(), [&] {
      Ticket::expect(demand);
      threads = threadCount();
    });
    return threads;
  };
  constexpr Demand kMiddling{.seconds = 0.1};
  std::list<HeldRequest> others;
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(threadsFor(kMiddling), 6);
    ASSERT_TRUE(others.emplace_back(admission, kMiddling).starts());
  }
  EXPECT_EQ(threadsFor(kMiddling), 1);
  EXPECT_EQ(threadsFor(kLongWork), 6);
}

TEST_F(Admitting, WorkThatWasThoughtSmallDoesNotHoldTheRestUp) {
  const HeldRequest& misjudged = run({});
  serve([] {});
  EXPECT_TRUE(misjudged.running());
}

TEST_F(Admitting, ARequestWaitsForMemoryAndAThumbnailDoesNot) {
  HeldRequest& first = run({.bytes = share(0.87), .seconds = 1});
  HeldRequest& second = park({.bytes = share(0.5)});
  serve([] { Ticket::expect({.bytes = kMebibyte}); });
  EXPECT_FALSE(second.running());
  first.finish();
  EXPECT_TRUE(second.starts());
}

TEST_F(Admitting, ARequestThatWaitsForMemoryIsNotOvertaken) {
  HeldRequest& first = run({.bytes = share(0.5), .seconds = 0.1});
  HeldRequest& large = park({.bytes = share(0.8), .seconds = 1});
  HeldRequest& later = park({.bytes = share(0.2)});
  EXPECT_THAT([&] { admission_.admit()->reserveBody(share(0.1)); },
              FailsWith(ErrorCode::Overloaded, "memory"));
  first.finish();
  EXPECT_TRUE(large.starts());
  EXPECT_FALSE(later.running());
}

TEST_F(Admitting, LargerRequestsCannotFillTheQueue) {
  const Demand middling{.seconds = 0.1};
  run(middling);
  park(middling);
  park(middling);
  EXPECT_THAT([&] { serve([&] { Ticket::expect(middling); }); },
              FailsWith(ErrorCode::Overloaded, "of this size"));
  serve([] {});
}

TEST_F(Admitting, OneThatWaitsGivesBackWhatItHasNotUsed) {
  HeldRequest& first = run(kLongWork);
  auto second = std::async(std::launch::async, [&] {
    serve([&] {
      Ticket::expect({.bytes = share(0.5)});
      Ticket::expect(kLongWork);
    });
  });
  EXPECT_TRUE(eventually([&] {
    const Load load = admission_.load();
    return load.waiting == 1 && load.running == 1 && load.heldBytes > 3 * kMebibyte / 4;
  }));
  EXPECT_LT(admission_.load().heldBytes, share(0.1));
  first.finish();
  second.get();
}

TEST_F(Admitting, WhatCanNeverFitIsOverTheLimitAndWhatCouldIsOverloaded) {
  const auto allocating = [&](double part) {
    return [this, part] { serve([&] { const Buffer<char> block(share(part)); }); };
  };
  EXPECT_THAT([&] { serve([&] { Ticket::expect({.leastBytes = share(1)}); }); },
              FailsWith(ErrorCode::OverLimit, "512 MiB"));
  HeldRequest& other = run({.bytes = share(0.5), .seconds = 1});
  EXPECT_THAT(allocating(1), FailsWith(ErrorCode::OverLimit, "512 MiB"));
  EXPECT_THAT(allocating(0.5), FailsWith(ErrorCode::Overloaded, "memory"));
  other.finish();
  ASSERT_TRUE(eventually([&] { return admission_.load().heldBytes == 0; }));
  allocating(0.5)();
}

TEST_F(Admitting, ARefusalThatTheWorkSwallowsStillFailsIt) {
  const auto swallowing = [&] { EXPECT_THROW(Buffer<char>{share(1)}, std::bad_alloc); };
  EXPECT_THAT([&] { serve(swallowing); }, FailsWith(ErrorCode::OverLimit, "memory"));
}

TEST_F(Admitting, TheThreadsOfALoopSpendFromOneAllowance) {
  std::vector<Buffer<char>> blocks(64);
  const auto fill = [&] {
    Workers(4).run([&] {
      parallelFor(blocks.size(), 1, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) blocks[i] = Buffer<char>(share(1.0 / 60));
      });
    });
  };
  EXPECT_THAT([&] { serve(fill); }, FailsWith(ErrorCode::OverLimit, "memory"));
}

TEST_F(Admitting, AThreadDoesNotKeepTheScratchOfALargeRequest) {
  std::weak_ptr<void> kept;
  serve([&] {
    thread_local Scratch<std::shared_ptr<void>> scratch;
    kept = *scratch = allocateRecycled(kMebibyte);
  });
  EXPECT_TRUE(kept.expired());
}

TEST_F(Admitting, ARequestThatIsCancelledOrLateLeavesTheQueue) {
  run(kLongWork);
  HeldRequest& waiting = park(kLongWork);
  waiting.cancel();
  EXPECT_THAT([&] { waiting.finish(); }, FailsWith(ErrorCode::Cancelled, "cancelled"));
  const auto late = admission_.admit({.deadline = Cancellation::Clock::now() + 20ms});
  EXPECT_THAT([&] { admission_.run(late, [] { Ticket::expect(kLongWork); }); },
              FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
  EXPECT_EQ(admission_.load().waiting, 0);
}

TEST_F(Admitting, BodiesAreChargedAsTheyArrive) {
  const size_t most = admission_.shares().mostBodyBytes;
  std::vector<std::shared_ptr<Ticket>> tickets(4);
  for (auto& ticket : tickets) ticket = admission_.admit();
  for (int i = 0; i < 3; ++i) tickets[i]->reserveBody(most);
  EXPECT_THAT([&] { tickets[0]->reserveBody(1); }, FailsWith(ErrorCode::OverLimit, "64 MiB"));
  EXPECT_THAT([&] { tickets[3]->reserveBody(most); }, FailsWith(ErrorCode::Overloaded, "memory"));
}

TEST(ServerLimits, TheSharesOfMemoryLeaveRoomForTheProgram) {
  for (const size_t whole : {kLeastServerMemory, 512 * kMebibyte, 65'536 * kMebibyte}) {
    const MemoryShares shares = shareMemory({.memoryBytes = whole, .threads = 2});
    EXPECT_LT(shares.assetCache + shares.fonts + shares.idleBuffers + shares.transport + shares.requests,
              whole - 32 * kMebibyte);
  }
  EXPECT_THAT([] { Admission({.memoryBytes = 100 * kMebibyte, .threads = 1}); },
              FailsWith(ErrorCode::BadInput, "128 MiB"));
}

CgroupLimits cgroupLimitsWith(const std::map<std::string, std::string>& files) {
  const test::ScratchFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    writeFile(root / name, text);
  }
  return readCgroupLimits(root.path());
}

TEST(ServerLimits, ComeFromTheTightestCgroupOfEitherVersion) {
  const CgroupLimits second = cgroupLimitsWith({{"proc/self/cgroup", "0::/pod/box\n"},
                                                {"sys/fs/cgroup/pod/memory.max", "536870912\n"},
                                                {"sys/fs/cgroup/pod/cpu.max", "400000 100000\n"},
                                                {"sys/fs/cgroup/pod/box/memory.max", "max\n"},
                                                {"sys/fs/cgroup/pod/box/cpu.max", "150000 100000\n"}});
  EXPECT_EQ(second.memoryBytes, 512 * kMebibyte);
  EXPECT_EQ(second.cores, 1.5);

  const CgroupLimits first =
      cgroupLimitsWith({{"proc/self/cgroup", "5:cpu,cpuacct:/unseen\n3:memory:/unseen\n"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(first.memoryBytes, 256 * kMebibyte);
  EXPECT_EQ(first.cores, 0.5);

  const CgroupLimits none =
      cgroupLimitsWith({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}});
  EXPECT_FALSE(none.memoryBytes || none.cores);
}

}  // namespace
}  // namespace karat
