// Shards, and joining them again.
#include "oracle/matrix/merge.h"

#include "tests/oracle/matrix/project.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

class Shards : public Project {
 protected:
  Shards() {
    for (int i = 0; i < 5; ++i) writePicture(fmt::format("cases/{}.png", i), discScene(20 + i));
    write("cases/scene.json", discScene());
    write("cases/second.json", discScene());
  }

  v1::RunResult shard(const std::string& out, uint32_t index, uint32_t count) {
    CheckOptions part = options;
    part.out = out;
    part.shard = index;
    part.shardCount = count;
    return karat::check(part, renderer).result;
  }

  static void expectRefusal(const std::vector<std::filesystem::path>& folders, const std::string& message) {
    EXPECT_THAT([&] { merge(folders, "out"); }, FailsWith(ErrorCode::BadInput, message));
  }
};

TEST_F(Shards, MergeToWhatOneRunGivesAndCanBeApproved) {
  const Statuses whole = statusesOf(check());
  for (uint32_t index = 1; index <= 3; ++index)
    EXPECT_LE(shard(fmt::format("s{}", index), index, 3).cases_size(), 3);
  EXPECT_EQ(statusesOf(merge({"s3", "s1", "s2"}, "out").result), whole);
  for (const char* part : {"s1", "s2", "s3"}) std::filesystem::remove_all(part);
  EXPECT_EQ(approveAll().entries_size(), 7);
  EXPECT_TRUE(check().pass());
  EXPECT_TRUE(shard("s9", 9, 9).pass());
  EXPECT_THAT([&] { shard("s0", 0, 9); }, FailsWith(ErrorCode::BadInput, "no shard 0 of 9"));
}

TEST_F(Shards, AMissingRepeatedOrUnfinishedOneIsRefused) {
  makeGreen();
  shard("s1", 1, 2);
  shard("again", 1, 2);
  shard("s2", 2, 2);
  expectRefusal({"s1"}, "shard 2/2 of");
  EXPECT_FALSE(std::filesystem::exists("out/result.json"));
  expectRefusal({"s1", "again", "s2"}, "is repeated");
  expectRefusal({"s1", "absent"}, "absent: there is no result.json");
  expectRefusal({"s1", "out"}, "is one of the shards");
  renderer.breaksDown = true;
  EXPECT_ANY_THROW(shard("s2", 2, 2));
  expectRefusal({"s1", "s2"}, "s2: this shard did not finish");
}

TEST_F(Shards, AMismatchedOneIsRefused) {
  const auto expectMismatch = [&](const std::function<void()>& change, const std::string& message) {
    shard("s1", 1, 2);
    change();
    shard("s2", 2, 2);
    expectRefusal({"s1", "s2"}, message);
  };
  expectMismatch([&] { write("cases/scene.json", discScene(9)); }, "scenes, tolerances or goldens differ");
  expectMismatch([&] { write("cases/third.json", discScene()); }, "scenes, tolerances or goldens differ");
  expectMismatch([&] { options.compare.emplace().set_max_pixels(9); },
                 "scenes, tolerances or goldens differ");
  expectMismatch([&] { writePicture("goldens/0.png", discScene()); }, "scenes, tolerances or goldens differ");
  expectMismatch([&] { ++renderer.pixelRevision; }, "pixel revisions differ");
  expectMismatch([&] { options.prove = true; }, "--prove");
  expectMismatch([&] { options.filters = {"*"}; }, "filters differ");
  shard("s1", 1, 3);
  expectRefusal({"s1", "s2"}, "shard counts differ");
}

TEST_F(Shards, PlatformsStaySideBySideAndMustAgreeToBeApproved) {
  makeGreen();
  options.platform = "linux";
  writePicture("cases/1.png", discScene(40));
  writePicture("cases/2.png", discScene(40));
  shard("linux", 1, 1);
  options.platform = "mac";
  writePicture("cases/0.png", discScene(41));
  writePicture("cases/1.png", discScene(41));
  shard("mac", 1, 1);

  const v1::RunResult result = merge({"mac", "linux"}, "out").result;
  EXPECT_FALSE(result.pass());
  EXPECT_EQ(statusesOf(result)["0"], "PASSED DIFFERENT");
  const auto disagree = testing::StartsWith("REFUSED: its platforms disagree: linux and mac");
  EXPECT_THAT(outcomesOf(approveAll()),
              testing::ElementsAre(testing::Pair("0", disagree), testing::Pair("1", disagree),
                                   testing::Pair("2", "WRITTEN")));
}

TEST_F(Shards, APlainGoldenIsKeptWhileAVariantPassesByIt) {
  makeGreen();
  options.variant = "mac";
  shard("mac", 1, 1);
  options.variant = "";
  writePicture("cases/0.png", discScene(40));
  shard("plain", 1, 1);
  merge({"mac", "plain"}, "out");
  EXPECT_THAT(outcomesOf(approveAll())["0"], testing::HasSubstr("platforms disagree"));
}

TEST_F(Shards, AVanishedGoldenIsPrunedOnlyAfterTheMerge) {
  makeGreen();
  std::filesystem::remove("cases/0.png");
  shard("s1", 1, 2);
  shard("s2", 2, 2);
  EXPECT_THAT([] { approve({.out = "s1", .prune = true}); },
              FailsWith(ErrorCode::BadInput, "merge the shards"));
  EXPECT_EQ(statusesOf(merge({"s1", "s2"}, "out").result)["0"], "VANISHED");
  EXPECT_EQ(outcomesOf(approve({.out = "out", .prune = true})), (Statuses{{"0", "PRUNED"}}));
}

}  // namespace
}  // namespace karat::test
