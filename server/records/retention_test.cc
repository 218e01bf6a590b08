#include "server/records/retention.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "gtest/gtest.h"
#include "server/records/uploads.h"
#include "server/testing/storage_test_base.h"

namespace assay {
namespace {

class RetentionTest : public StorageTestBase {
 protected:
  absl::StatusOr<v1::Upload> Upload(std::string_view bytes) const {
    MemorySource source(bytes);
    return uploads_.Create(source);
  }

  const Uploads uploads_{storage_->files(), kMiB};
};

TEST_P(RetentionTest, UploadsComeBackWhole) {
  for (const size_t size : {size_t{0}, Source::kChunkSize, (3 * Source::kChunkSize) + 1}) {
    std::string bytes(size, '\0');
    std::ranges::generate(bytes, [n = 0U]() mutable { return static_cast<char>(++n % 251); });
    const std::string name = Upload(bytes)->name();
    EXPECT_EQ(Upload(bytes)->name(), name);
    EXPECT_EQ(Uploads(OpenAgain()->files(), 0).Find(name).value().Read(kMiB).value(), bytes);
  }
  EXPECT_TRUE(absl::IsNotFound(uploads_.Find("uploads/abc").status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Upload(std::string(kMiB + 1, 'x')).status()));
}

TEST_P(RetentionTest, PruningTakesOnlyOldPayloadsOfFinishedWork) {
  v1::Payload payload;
  payload.mutable_output()->set_output("1300");
  NewRecord record = {.payload = payload.SerializeAsString()};
  records_.Insert(std::vector(1200, record));
  record.submission.set_state(v1::Submission::STATE_QUEUED);
  const std::string queued = records_.Insert({record}).front()->name();
  ASSERT_TRUE(Run("INSERT INTO jobs (submission_id, priority, caller, turn, language, arrival_us) "
                  "VALUES (1201, 0, '', 1, 'c', 0)")
                  .ok());
  ASSERT_TRUE(Run("UPDATE submissions SET create_time_us = 0 WHERE id <> 7").ok());
  const std::string upload = Upload("big")->name();

  const Pruned pruned = Prune(*storage_, absl::Hours(1)).value();
  EXPECT_EQ(pruned.payloads, 1199);
  EXPECT_EQ(pruned.uploads, 0);
  const auto get = [&](const std::string& name) {
    return records_.Get(name, v1::SUBMISSION_VIEW_FULL).value();
  };
  EXPECT_TRUE(get("submissions/1200").payload_pruned());
  EXPECT_EQ(get("submissions/7").payload().output().output(), "1300");
  EXPECT_FALSE(get(queued).payload_pruned());

  EXPECT_EQ(Prune(*storage_, -absl::Minutes(1))->uploads, 1);
  EXPECT_TRUE(absl::IsNotFound(uploads_.Find(upload).status()));
}

INSTANTIATE_TEST_SUITE_P(, RetentionTest, RetentionTest::BothEngines(), RetentionTest::NameOf);

}  // namespace
}  // namespace assay
