#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/os/tree.h"
#include "server/testing/storage_test_base.h"

namespace assay {
namespace {

class FileStoreTest : public StorageTestBase {
 protected:
  Path Draft(const std::string& name, std::string_view text) const {
    const Path file = storage_->folder() / "drafts" / name;
    EXPECT_TRUE(MakeFolder(file.parent_path()).ok());
    EXPECT_TRUE(WriteFile(file, text).ok());
    return file;
  }

  static std::map<std::string, std::string> TextsIn(const Path& folder) {
    std::map<std::string, std::string> texts;
    for (const Path& name : ListTree(folder).value_or(std::vector<Path>()))
      texts[name] = ReadFile(folder / name, kMiB).value();
    return texts;
  }

  FileStore& files_ = storage_->files();
};

TEST_P(FileStoreTest, ARevisionOutlivesItsFiles) {
  const std::map<std::string, Path> first = {
      {"a/1.in", Draft("1", "same")}, {"a/2.in", Draft("2", "same")}, {"b", Draft("3", "old")}};
  const auto confirm = [] { return absl::OkStatus(); };
  ASSERT_TRUE(files_.PutRevision("sum", "r1", first, confirm, {}).ok());
  Draft("3", "new");
  ASSERT_TRUE(files_.PutRevision("sum", "r2", first, confirm, {}).ok());
  Draft("1", "overwritten");
  for (const auto& [revision, text] : {std::pair("r1", "old"), std::pair("r2", "new")}) {
    const Path folder = storage_->folder() / revision;
    ASSERT_TRUE(OpenAgain()->files().FetchRevision("sum", revision, folder, {}).ok());
    const std::map<std::string, std::string> expected = {
        {"a/1.in", "same"}, {"a/2.in", "same"}, {"b", text}};
    EXPECT_EQ(TextsIn(folder), expected);
  }
}

TEST_P(FileStoreTest, ARevisionThatIsNotConfirmedDoesNotAppear) {
  const auto refuse = [] { return absl::AbortedError("it changed"); };
  EXPECT_TRUE(
      absl::IsAborted(files_.PutRevision("sum", "r", {{"a", Draft("a", "1")}}, refuse, {})));
  EXPECT_FALSE(files_.HasRevision("sum", "r").value());
}

TEST_P(FileStoreTest, PruningKeepsRevisionsThatAreRecentOrQueued) {
  const auto confirm = [] { return absl::OkStatus(); };
  for (const char* id : {"idle", "queued"})
    ASSERT_TRUE(files_.PutRevision(id, "r", {{"a", Draft("a", id)}}, confirm, {}).ok());
  const auto is_queued = [](const std::string& id, const std::string&) { return id == "queued"; };
  EXPECT_EQ(files_.PruneRevisions(absl::Hours(1), is_queued, {}).value(), 0);
  EXPECT_TRUE(files_.HasRevision("idle", "r").value());
  EXPECT_EQ(files_.PruneRevisions(-absl::Hours(1), is_queued, {}).value(), 1);
  EXPECT_FALSE(files_.HasRevision("idle", "r").value());
  ASSERT_TRUE(files_.FetchRevision("queued", "r", storage_->folder() / "kept", {}).ok());
  EXPECT_EQ(TextsIn(storage_->folder() / "kept").at("a"), "queued");
  EXPECT_EQ(is_postgres() ? storage_->connections()
                                .Reader()
                                .value()
                                ->SelectInt("SELECT count(*) FROM files")
                                .value()
                          : std::ssize(TextsIn(storage_->folder() / "revision-files")),
            1);
}

TEST_P(FileStoreTest, SyncingAProblemBringsItsFilesAndNoOthers) {
  const std::unique_ptr<Storage> other = OpenAgain();
  const Path test = FileStore::AddedTestsOf("a") / "1.in";
  for (const char* text : {"first", "second"}) {
    for (const Path& name :
         {FileStore::PackageOf("a"), test, FileStore::AddedTestsOf("a-b") / "1.in"}) {
      ASSERT_TRUE(files_.PutCatalogFile(name, Draft("draft", text)).ok());
    }
    ASSERT_TRUE(other->files().SyncProblem("a", {}).ok());
    const Path& folder = other->files().catalog_folder();
    EXPECT_EQ(ReadFile(folder / FileStore::PackageOf("a"), kMiB).value(), text);
    EXPECT_EQ(ReadFile(folder / test, kMiB).value(), text);
    EXPECT_EQ(IsFolder(folder / FileStore::AddedTestsOf("a-b")), !is_postgres());
  }
  ASSERT_TRUE(other->files().SyncAllProblems({}).ok());
  EXPECT_TRUE(IsFolder(other->files().catalog_folder() / FileStore::AddedTestsOf("a-b")));
}

TEST_P(FileStoreTest, AChangeOfTheCatalogNeedsTheVersionThatItWasPlannedOn) {
  const Path test = FileStore::AddedTestsOf("a") / "1.in";
  const std::string empty = files_.CatalogVersion("a").value();
  ASSERT_TRUE(files_.ChangeCatalog("a", empty, {.puts = {{test, Draft("1", "first")}}}).value());
  const FileStore::CatalogChange change = {.puts = {{FileStore::PackageOf("a"), Draft("2", "zip")}},
                                           .removals = {test}};
  EXPECT_FALSE(files_.ChangeCatalog("a", empty, change).value());
  ASSERT_TRUE(files_.SyncProblem("a", {}).ok());
  EXPECT_TRUE(IsFile(files_.catalog_folder() / test));

  EXPECT_TRUE(files_.ChangeCatalog("a", files_.CatalogVersion("a").value(), change).value());
  ASSERT_TRUE(files_.PruneRevisions(-absl::Hours(1), [](auto&, auto&) { return false; }, {}).ok());
  ASSERT_TRUE(files_.SyncProblem("a", {}).ok());
  EXPECT_FALSE(IsFile(files_.catalog_folder() / test));
  EXPECT_EQ(ReadFile(files_.catalog_folder() / FileStore::PackageOf("a"), kMiB).value(), "zip");
}

INSTANTIATE_TEST_SUITE_P(, FileStoreTest, FileStoreTest::BothEngines(), FileStoreTest::NameOf);

}  // namespace
}  // namespace assay
