#include "server/records/changes.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/db/change_positions.h"
#include "server/db/postgres.h"
#include "server/records/erasure.h"
#include "server/testing/storage_test_base.h"

namespace assay {
namespace {

class ChangesTest : public StorageTestBase {
 protected:
  // Each as "ID:KIND". It moves `position` past them.
  std::string ReadAfter(int64_t& position) {
    const auto reader = storage_->connections().Reader().value();
    NumberChanges(*reader).value();
    const auto changes = SelectChanges(*reader, position, 10'000);
    if (!changes.ok()) return absl::StatusCodeToString(changes.status().code());
    std::vector<std::string> texts;
    for (const auto& [at, change] : *changes) {
      texts.push_back(
          absl::StrCat(*ParseSubmissionName(change.submission().name()), ":", change.kind()));
      position = PositionOf(*reader, change.cursor()).value();
    }
    return absl::StrJoin(texts, " ");
  }
};

TEST_P(ChangesTest, ADeletionTakesEarlierChangesAlongAndFreesNeitherNameNorPosition) {
  int64_t early = 0;
  int64_t late = 0;
  records_.Insert({NewRecord(), NewRecord()});
  EXPECT_EQ(ReadAfter(late), "1:4 2:4");
  ASSERT_TRUE(storage_->connections()
                  .Commit([](Database& database) { return EraseSubmission(database, 2).status(); })
                  .ok());
  records_.Insert({NewRecord()});
  EXPECT_EQ(ReadAfter(late), "2:7 3:4");
  EXPECT_EQ(ReadAfter(early), "1:4 2:7 3:4");
  EXPECT_TRUE(absl::IsNotFound(records_.Get("submissions/2").status()));
  EXPECT_EQ(records_.List({}, {.size = 10})->submissions_size(), 2);
}

TEST_P(ChangesTest, ACursorFromBeforeExpiredChangesIsRefused) {
  records_.Insert(std::vector<NewRecord>(1500));
  ASSERT_TRUE(ExpireChanges(storage_->connections(), absl::Hours(1), {}).ok());
  EXPECT_EQ(SelectExpiredPosition(*storage_->connections().Reader().value()).value(), 0);
  ASSERT_TRUE(ExpireChanges(storage_->connections(), -absl::Hours(1), {}).ok());
  records_.Insert({NewRecord()});
  int64_t position = 1498;
  EXPECT_EQ(ReadAfter(position), "OUT_OF_RANGE");
  EXPECT_EQ(ReadAfter(++position), "1500:4 1501:4");
}

TEST_P(ChangesTest, AChangeThatCommitsLateIsNotPassedOver) {
  if (!is_postgres()) GTEST_SKIP() << "SQLite has one writer";
  Postgres slow(options_.database_url);
  ASSERT_TRUE(slow.RunScript("BEGIN").ok());
  ASSERT_TRUE(AppendChange(slow, 77, {.kind = v1::Change::KIND_STARTED, .record = {}}).ok());
  records_.Insert({NewRecord()});
  int64_t position = 0;
  EXPECT_EQ(ReadAfter(position), "1:4");
  ASSERT_TRUE(slow.RunScript("COMMIT").ok());
  EXPECT_EQ(ReadAfter(position), "77:3");
}

TEST_P(ChangesTest, ACursorIsRefusedOnceAnotherChangeHasItsPosition) {
  records_.Insert({NewRecord()});
  const auto reader = storage_->connections().Reader().value();
  const std::string cursor = CursorAt(*reader, NumberChanges(*reader).value()).value();
  EXPECT_EQ(PositionOf(*reader, cursor).value(), 1);
  ASSERT_TRUE(Run("UPDATE changes SET time_us = time_us + 1").ok());
  EXPECT_TRUE(absl::IsOutOfRange(PositionOf(*reader, cursor).status()));
}

INSTANTIATE_TEST_SUITE_P(, ChangesTest, ChangesTest::BothEngines(), ChangesTest::NameOf);

}  // namespace
}  // namespace assay
