#include "solver/run/pacing.hpp"

#include <gmock/gmock.h>

#include "solver/run/stall_watch.hpp"

namespace vlasta {
namespace {

TEST(CheckpointPace, SlowCheckpointsTakeUnderTwoPercentWithOneMoreAtTheEnd) {
  constexpr double cost = 5;
  CheckpointPace pace(0, cost * 1e9);
  double writing = 0;
  for (double now = 0; now < 86'400;) {
    now += 1;
    if (!pace.is_due(now)) continue;
    pace.note_written(now, now + cost);
    now += cost;
    writing += cost;
    ASSERT_LT((writing + cost) / (now + cost), 0.02) << now;
  }
  EXPECT_GT(writing, 0.009 * 86'400);
}

TEST(CheckpointPace, FirstOneIsNotPutOffForLongOnAGuess) {
  EXPECT_TRUE(CheckpointPace(0, 1e12).is_due(600));
}

TEST(CheckpointPace, OneYieldsOnlyToResultsThatWouldFitWithoutIt) {
  EXPECT_FALSE(crowds_out(10, 50, 60));
  EXPECT_TRUE(crowds_out(10, 50, 55));
  EXPECT_FALSE(crowds_out(10, 50, 40));
}

TEST(PublicationPace, BytesGrowInStepWithTheRunAndTheFileStaysFresh) {
  constexpr int rows_a_second = 100;
  constexpr double row_bytes = 300;
  PublicationPace pace;
  double written = 0;
  std::int64_t published = 0;
  for (int second = 0; second < 86'400; ++second) {
    const std::int64_t rows = std::int64_t{second} * rows_a_second;
    const double bytes = row_bytes * static_cast<double>(rows);
    if (pace.is_due(second, rows)) {
      pace.note_written(second, 0, rows, bytes);
      written += bytes;
      published = rows;
    }
    ASSERT_LE(written, 8 * bytes);
    ASSERT_GE(published, rows * 4 / 5);
  }
}

/// The seconds, counted from 1, at which there was a notice.
std::vector<int> notices_within(StallNotices& notices, int seconds) {
  std::vector<int> times;
  for (int second = 1; second <= seconds; ++second) {
    if (notices.tick()) times.push_back(second);
  }
  return times;
}

TEST(StallNotices, StandstillIsToldEverMoreRarelyAndSoIsItsEnd) {
  StallNotices notices(1000);
  notices.note_progress(7);
  EXPECT_THAT(notices_within(notices, 30), testing::IsEmpty());
  EXPECT_THAT(notices.tick().value_or(""),
              testing::StartsWith("no progress for 30 s, after step 7"));
  EXPECT_THAT(notices_within(notices, 100), testing::ElementsAre(30, 90));
  notices.note_progress(8);
  EXPECT_EQ(notices.tick(), "the run goes on after 2 min 10 s");
}

TEST(StallNotices, StepsThatAreSlowByNatureAreNoStandstill) {
  StallNotices notices(1e9);
  for (const int seconds : {150, 400, 1000}) {
    notices.note_progress(0);
    EXPECT_THAT(notices_within(notices, seconds), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace vlasta
