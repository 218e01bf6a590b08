#include "server/catalog/catalog_editor.h"

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/catalog/catalog_test_base.h"

namespace assay {
namespace {

class CatalogEditorTest : public CatalogTestBase {
 protected:
  void SetUp() override { ASSERT_EQ(Open({{"local.task", "1"}}), "ok"); }

  // The fake loader takes `text` for the revision.
  std::string Put(const std::string& id, const std::string& text, const std::string& replaced = "",
                  std::optional<bool> hidden = {}) {
    const auto write = [&](const Path& zip) { return WriteFile(zip, text); };
    return StatusText(editor_->Put(id, replaced, hidden, write,
                                   [](const Task&) { return absl::OkStatus(); }, {}));
  }

  static std::string PutTest(CatalogEditor& editor, const std::string& name,
                             const std::string& revision = "") {
    v1::TestDefinition test;
    test.set_name(name);
    test.set_input("input of " + name);
    return StatusText(editor.Edit(
        "a", revision, [&](StoredEdits& edits, const Task&) { return edits.PutTest(test); }, {}));
  }

  std::string RemoveTest(const std::string& name) {
    return StatusText(editor_->Edit(
        "a", "", [&](StoredEdits& edits, const Task& own) { return edits.RemoveTest(name, own); },
        {}));
  }

  std::string Tests() {
    return absl::StrJoin(catalog_->Find("a", {}).value()->description.tests(), " ");
  }
};

TEST_F(CatalogEditorTest, PuttingIsGuardedAndCanBeRepeated) {
  EXPECT_THAT(Put("a", "1", "0"), testing::HasSubstr("unknown problem"));
  EXPECT_EQ(Put("a", "1") + Put("a", "1"), "okok");
  EXPECT_THAT(Put("a", "2"), testing::HasSubstr("exists already"));
  EXPECT_THAT(Put("a", "2", "0"), testing::HasSubstr("has the revision 1, not \"0\""));
  for (int repeat = 0; repeat < 2; ++repeat) EXPECT_EQ(Put("a", "2", "1"), "ok");
  EXPECT_EQ(Put("a", "broken", "*"), "caller: it is broken");
  EXPECT_EQ(Find("a"), "2");
  EXPECT_THAT(Put("local", "2", "*"), testing::HasSubstr("comes from a folder"));
}

TEST_F(CatalogEditorTest, PuttingDropsTheEditsAndKeepsAProblemHidden) {
  ASSERT_EQ(Put("a", "1", "", true), "ok");
  ASSERT_EQ(PutTest(*editor_, "x"), "ok");
  EXPECT_EQ(Put("a", "1", "*"), "ok");
  EXPECT_EQ(Tests(), "t1");
  EXPECT_TRUE(catalog_->IsHidden("a"));
  EXPECT_EQ(Put("a", "1", "", false), "ok");
  EXPECT_FALSE(catalog_->IsHidden("a"));
}

TEST_F(CatalogEditorTest, TestsComeAndGoButOneStays) {
  ASSERT_EQ(Put("a", "1"), "ok");
  EXPECT_THAT(RemoveTest("t1"), testing::HasSubstr("no test would be left"));
  EXPECT_THAT(PutTest(*editor_, "x", "0"), testing::HasSubstr("has the revision"));
  for (int repeat = 0; repeat < 2; ++repeat) EXPECT_EQ(PutTest(*editor_, "x", "1"), "ok");
  EXPECT_EQ(RemoveTest("t1"), "ok");
  EXPECT_EQ(Tests(), "x");
  EXPECT_THAT(RemoveTest("y"), testing::HasSubstr("has no test"));
  EXPECT_EQ(PutTest(*editor_, "t1"), "ok");
  EXPECT_EQ(RemoveTest("x"), "ok");
  EXPECT_EQ(TextOf(LoadTest(*catalog_->Find("a", {}).value(), 0, {})->input), "input of t1");
}

TEST_F(CatalogEditorTest, DeletingLeavesNoFile) {
  ASSERT_EQ(Put("a", "1", "", true), "ok");
  ASSERT_EQ(PutTest(*editor_, "x"), "ok");
  EXPECT_TRUE(absl::IsAborted(editor_->Delete("a", "1", {})));
  EXPECT_TRUE(editor_->Delete("a", "", {}).ok());
  EXPECT_TRUE(absl::IsNotFound(editor_->Delete("a", "", {})));
  EXPECT_TRUE(EntriesOf(catalog_->EditsFolder("a")).empty());
  EXPECT_TRUE(absl::IsFailedPrecondition(editor_->Delete("local", "", {})));
}

TEST_F(CatalogEditorTest, EditorsThatRaceLoseNoEdit) {
  ASSERT_EQ(Put("a", "1"), "ok");
  std::vector<std::jthread> processes;
  for (const char* name : {"p", "q", "r"}) {
    processes.emplace_back([&, name] {
      CatalogEditor own(*catalog_, *files_);
      for (int i = 0; i < 8; ++i) EXPECT_EQ(PutTest(own, absl::StrCat(name, i)), "ok");
    });
  }
  processes.clear();
  EXPECT_EQ(catalog_->Find("a", {}).value()->tests.size(), 25);
}

}  // namespace
}  // namespace assay
