#include "server/catalog/revisions.h"

#include <optional>
#include <string>

#include "gtest/gtest.h"
#include "server/catalog/catalog_test_base.h"

namespace assay {
namespace {

class RevisionsTest : public CatalogTestBase {
 protected:
  void SetUp() override {
    ASSERT_EQ(Open({{"a.task", "1"}}), "ok");
    revisions_.emplace(*catalog_, *files_, cache_);
  }

  TaskPtr Current() { return catalog_->Find("a", {}).value(); }
  std::string FindRevision(const std::string& revision) {
    return RevisionOf(revisions_->Find("a", revision, {}));
  }

  FolderCache cache_{folder_.path() / "cache", 1024 * kMiB};
  std::optional<Revisions> revisions_;
};

TEST_F(RevisionsTest, FindsAPinnedRevisionAfterItsFilesAndTheCacheAreDeleted) {
  ASSERT_EQ(StatusText(editor_->AddTest("a", "5\n", {})), "ok");
  const TaskPtr task = Current();
  ASSERT_EQ(StatusText(revisions_->Pin(*task, {})), "ok");
  folder_.Remove("problems/a.task");
  folder_.Remove(catalog_->EditsFolder("a"));
  EXPECT_EQ(FindRevision(task->revision()), task->revision());
  EXPECT_EQ(revisions_->Find("a", task->revision(), {}).value()->tests.size(), 2);
  EXPECT_EQ(loads_, 2);
  folder_.Remove("cache");
  EXPECT_EQ(FindRevision(task->revision()), task->revision());
  EXPECT_EQ(loads_, 3);
}

TEST_F(RevisionsTest, ARevisionThatIsNotPinnedGivesTheCurrentOne) {
  ASSERT_EQ(StatusText(revisions_->Pin(*Current(), {})), "ok");
  Write({{"a.task", "2"}});
  EXPECT_EQ(FindRevision("1"), "1");
  EXPECT_EQ(FindRevision("0"), "2");
}

TEST_F(RevisionsTest, DoesNotPinFilesThatHaveChanged) {
  const TaskPtr task = Current();
  Write({{"a.task", "2"}});
  EXPECT_TRUE(absl::IsAborted(revisions_->Pin(*task, {})));
  EXPECT_FALSE(files_->HasRevision("a", "1").value());
}

TEST_F(RevisionsTest, ABundleFromAnotherReleaseLoadsUnlessItsKindIsUnknown) {
  const auto put = [&](const char* revision, const char* name) {
    return files_->PutRevision("a", revision, {{name, folder_.path() / "problems/a.task"}},
                               [] { return absl::OkStatus(); }, {});
  };
  ASSERT_TRUE(put("7", "file").ok() && put("8", "unknown").ok());
  EXPECT_EQ(FindRevision("7"), "1");
  EXPECT_TRUE(FindRevision("8").starts_with("setup: this release cannot load that kind"));
}

}  // namespace
}  // namespace assay
