#include "server/catalog/catalog.h"

#include <string>

#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "server/catalog/catalog_test_base.h"

namespace assay {
namespace {

class CatalogTest : public CatalogTestBase {
 protected:
  std::string Ids() { return absl::StrJoin(catalog_->Ids().value(), " "); }

  std::string Upload(const std::string& id, const std::string& text,
                     const absl::Status& checked = absl::OkStatus()) {
    MemorySource zip(text);
    const absl::Status status =
        editor_->Upload(id, zip, 10, false, [&](const Task&) { return checked; }, {});
    WaitForNextTick();
    return StatusText(status);
  }
};

TEST_F(CatalogTest, ScansSixFoldersDownWithoutLoading) {
  ASSERT_EQ(Open({{"a.task", ""},
                  {"notes.txt", ""},
                  {".git/hidden.task", ""},
                  {"1/2/3/4/5/6/deep.task", ""},
                  {"1/2/3/4/5/6/7/deeper.task", ""}}),
            "ok");
  EXPECT_EQ(Ids(), "a deep");
  EXPECT_EQ(loads_, 0);
  options_.folders = {folder_.path() / "missing"};
  EXPECT_NE(Open({}).find("problem folder: "), std::string::npos);
}

TEST_F(CatalogTest, NoticesNewAndDeletedProblems) {
  ASSERT_EQ(Open({{"sub/apple.task", "1"}}), "ok");
  EXPECT_EQ(Find("aple"), "caller: unknown problem \"aple\"; did you mean apple?");
  Write({{"sub/pear.task", "2"}});
  EXPECT_EQ(Find("pear"), "2");
  folder_.Remove("problems/sub/apple.task");
  EXPECT_EQ(Find("apple"), "caller: unknown problem \"apple\"");
}

TEST_F(CatalogTest, AFallbackYieldsOnlyToAProblemThatIsNone) {
  ASSERT_EQ(Open({{"a.fallback", "1"}, {"a.task", "2"}, {"b.fallback", "3"}}), "ok");
  EXPECT_EQ(Find("a") + Find("b"), "23");
  EXPECT_TRUE(Open({{"sub/b.fallback", ""}}).starts_with("problem: two problems have the id b: "));
}

TEST_F(CatalogTest, ALaterConflictBlocksOnlyItsIdUntilItIsResolved) {
  ASSERT_EQ(Open({{"a.task", "1"}, {"b.task", "2"}}), "ok");
  Write({{"sub/a.task", "3"}});
  EXPECT_EQ(Ids(), "a b");
  EXPECT_TRUE(Find("a").starts_with("problem: two problems have the id a: "));
  EXPECT_EQ(Find("b"), "2");
  folder_.Remove("problems/a.task");
  EXPECT_EQ(Find("a"), "3");
}

TEST_F(CatalogTest, LoadsAgainOnlyWhenTheStampChanges) {
  ASSERT_EQ(Open({{"a.task", "1"}}), "ok");
  EXPECT_EQ(Find("a"), "1");
  EXPECT_EQ(Find("a"), "1");
  EXPECT_EQ(loads_, 1);
  Write({{"a.task", "2"}});
  EXPECT_EQ(catalog_->Summary("a", {}).value().revision(), "2");
  EXPECT_EQ(Find("a"), "2");
}

TEST_F(CatalogTest, RemembersSummariesAndFailuresThatAreNotTheHosts) {
  ASSERT_EQ(Open({{"a.task", "1"}, {"b.task", "broken"}, {"c.task", "unlucky"}}), "ok");
  for (int round = 1; round <= 3; ++round) {
    const v1::Problem summary = catalog_->Summary("a", {}).value();
    EXPECT_TRUE(summary.test_count() == 1 && summary.tests().empty());
    EXPECT_EQ(StatusText(catalog_->Summary("b", {})), "problem: it is broken");
    EXPECT_EQ(StatusText(catalog_->Summary("c", {})), "host: the disk is full");
    EXPECT_EQ(loads_, 2 + round);
  }
  EXPECT_EQ(Find("b"), "problem: it is broken");
  EXPECT_EQ(loads_, 6);
}

TEST_F(CatalogTest, AFailedUploadChangesNothing) {
  ASSERT_EQ(Open({{"local.task", "1"}}), "ok");
  EXPECT_EQ(Upload("a", "old"), "ok");
  for (const char* id : {"a", "b"}) {
    EXPECT_EQ(Upload(id, "new", ProblemError("no checker")), "caller: no checker");
    EXPECT_EQ(Upload(id, "new", HostSetupError("no compiler")), "setup: no compiler");
    EXPECT_EQ(Upload(id, "broken"), "caller: it is broken");
    EXPECT_TRUE(Upload(id, "eleven long").starts_with("caller: "));
  }
  EXPECT_TRUE(
      Upload("local", "new").starts_with("caller: local comes from a folder on the server"));
  EXPECT_TRUE(Upload("a/b", "new").starts_with("caller: \"a/b\" is not a valid problem id"));
  EXPECT_EQ(Ids(), "a local");
  EXPECT_EQ(Find("a"), "old");
  EXPECT_EQ(Upload("a", "new"), "ok");
  EXPECT_EQ(Find("a"), "new");
}

TEST_F(CatalogTest, AnAddedTestGivesANewRevisionOnce) {
  ASSERT_EQ(Open({{"a.task", "1"}}), "ok");
  EXPECT_EQ(Find("a"), "1");
  const std::string name = editor_->AddTest("a", "5\n", {}).value();
  const TaskPtr task = catalog_->Find("a", {}).value();
  EXPECT_NE(task->revision(), "1");
  EXPECT_EQ(task->tests.at(1).name, name);
  EXPECT_EQ(editor_->AddTest("a", "5\n", {}).value(), name);
  EXPECT_EQ(Find("a"), task->revision());
}

TEST_F(CatalogTest, AnIdNeverStandsForTwoPaths) {
  const Path outside = folder_.Write("outside", {{"x/a.task", "x"}, {"y/a.task", "y"}});
  ASSERT_EQ(Open({}), "ok");
  EXPECT_EQ(catalog_->Add(outside / "x/a.task").value(), "a");
  EXPECT_EQ(catalog_->Add(outside / "x/a.task").value(), "a");
  ASSERT_EQ(Open({}), "ok");
  const std::string other = catalog_->Add(outside / "y/a.task").value();
  EXPECT_EQ(Find(other), "y");
  EXPECT_TRUE(absl::IsNotFound(catalog_->Find("a", {}).status()));

  Path hidden;
  options_.recalls_paths = true;
  options_.hide = [&](const Path& path) { hidden = path; };
  ASSERT_EQ(Open({}), "ok");
  EXPECT_EQ(Find("a"), "x");
  EXPECT_EQ(hidden.filename(), "a.task");
}

}  // namespace
}  // namespace assay
