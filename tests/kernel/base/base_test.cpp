#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <thread>
#include <vector>

#include "kernel/base/buffer.h"
#include "kernel/base/cancellation.h"
#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat {
namespace {

using test::FailsWith;

TEST(Buffer, ReusesTheMemoryOfAFreedOne) {
  const void* first = Buffer<uint32_t>(1'000'000).data();
  EXPECT_EQ(Buffer<uint32_t>(999'000).data(), first);
}

class EitherStart : public testing::TestWithParam<Workers::Start> {};

// Often enough to pass from brief threads to the pool.
TEST_P(EitherStart, VisitsEachIndexOnceWhenNested) {
  constexpr int kRounds = 40;
  std::vector<std::atomic<int>> visits(3'000);
  Workers(3, GetParam()).run([&] {
    for (int round = 0; round < kRounds; ++round) {
      parallelFor(3, 1, [&](size_t firstRow, size_t endRow) {
        EXPECT_EQ(threadCount(), 3);
        for (size_t row = firstRow; row < endRow; ++row) {
          parallelFor(1000, round % 2 == 0 ? 7 : 400, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) ++visits[row * 1000 + i];
          });
        }
      });
    }
  });
  for (const auto& count : visits) ASSERT_EQ(count, kRounds);
}

TEST_P(EitherStart, RunsAsManyThreadsAsAskedForEvenOnFewerCores) {
  Workers(7, GetParam()).run([&] {
    for (int round = 0; round < 2; ++round) {
      std::latch allPresent(7);
      parallelFor(7, 1, [&](size_t, size_t) { allPresent.arrive_and_wait(); });
      EXPECT_TRUE(allPresent.try_wait());
    }
  });
}

TEST_P(EitherStart, RunsNoMoreThreadsThanAskedFor) {
  std::atomic<int> present = 0;
  Workers(3, GetParam()).run([&] {
    parallelFor(3, 1, [&](size_t first, size_t) {
      parallelFor(2 + first * 10, 1, [&](size_t, size_t) {
        EXPECT_LE(++present, 3);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --present;
      });
    });
  });
}

INSTANTIATE_TEST_SUITE_P(ParallelFor, EitherStart,
                         testing::Values(Workers::Start::ForFirstLoop, Workers::Start::OnceRepaid));

TEST(ParallelFor, ThreadsThatWaitToBeRepaidStartForALongLoop) {
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<std::atomic<int>> visits(100);
  std::atomic<bool> helped = false;
  Workers(3, Workers::Start::OnceRepaid).run([&] {
    parallelFor(visits.size(), 1, [&](size_t begin, size_t end) {
      const bool isCaller = std::this_thread::get_id() == caller;
      if (begin == 0) {
        EXPECT_TRUE(isCaller);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      } else if (isCaller) {
        helped.wait(false);
      } else {
        helped = true;
        helped.notify_all();
      }
      for (size_t i = begin; i < end; ++i) ++visits[i];
    });
  });
  for (const auto& count : visits) ASSERT_EQ(count, 1);
}

TEST(ParallelFor, HandsOnAnError) {
  const auto work = [] { parallelFor(64, 1, [](size_t, size_t) { fail(ErrorCode::BadInput, "no good"); }); };
  EXPECT_THAT(work, FailsWith(ErrorCode::BadInput, "no good"));
}

TEST(Cancellation, FiresOnAStopOrADeadline) {
  std::stop_source source;
  const Cancellation stoppable{.stop = source.get_token()};
  EXPECT_NO_THROW(stoppable.throwIfFired());
  source.request_stop();
  EXPECT_THAT([&] { stoppable.throwIfFired(); }, FailsWith(ErrorCode::Cancelled, "cancelled"));
  const Cancellation late{.deadline = Cancellation::Clock::now()};
  EXPECT_THAT([&] { late.throwIfFired(); }, FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
}

TEST(OutputFile, LeavesTheOldFileAloneUntilCommitted) {
  const test::ScratchFolder folder;
  writeFile(folder / "a", "old");
  OutputFile(folder / "a").write("new");
  EXPECT_EQ(readFile(folder / "a"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(ReadFile, NamesTheCauseOfAFailure) {
  const test::ScratchFolder folder;
  EXPECT_THAT([&] { readFile(folder / "absent"); }, FailsWith(ErrorCode::BadInput, "No such file"));
  EXPECT_THAT([&] { readFile(folder.path()); }, FailsWith(ErrorCode::BadInput, "Is a directory"));
  EXPECT_THAT([&] { readFile("/dev/zero", 100'000); }, FailsWith(ErrorCode::OverLimit, "100000 bytes"));
}

TEST(InstructionSet, FollowsTheCap) {
  for (const std::string& name : availableInstructionSets()) {
    capInstructionSet(name);
    EXPECT_EQ(currentInstructionSet(), name);
  }
  capInstructionSet("");
  EXPECT_EQ(currentInstructionSet(), availableInstructionSets().front());
  EXPECT_THAT([] { capInstructionSet("mmx"); }, FailsWith(ErrorCode::BadInput, "mmx"));
}

}  // namespace
}  // namespace karat
