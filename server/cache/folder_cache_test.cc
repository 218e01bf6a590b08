#include "server/cache/folder_cache.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "server/testing/test_folder.h"

namespace assay {
namespace {

class FolderCacheTest : public testing::Test {
 protected:
  FolderCache::Handle Get(const std::string& key) {
    const auto fill = [&](const Path& folder) {
      ++fills_;
      return WriteFile(folder / "file", std::string(kMiB, 'x'));
    };
    return cache_.Get(key, fill, {}).value();
  }

  TestFolder folder_;
  FolderCache cache_{folder_.path(), 6 * kMiB};
  std::atomic<int> fills_ = 0;
};

TEST_F(FolderCacheTest, FillsOnceForManyCallers) {
  std::vector<std::jthread> callers(8);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] { EXPECT_TRUE(IsFile(Get("a")->path / "file")); });
  }
  callers.clear();
  EXPECT_EQ(fills_, 1);
}

TEST_F(FolderCacheTest, StaysWithinItsBoundButKeepsWhatIsInUse) {
  const FolderCache::Handle held = Get("held");
  for (int i = 0; i < 20; ++i) Get(std::to_string(i));
  EXPECT_LE(ListFolder(folder_.path())->size(), 5);
  EXPECT_TRUE(IsFile(held->path / "file"));
  EXPECT_TRUE(Get("19")->was_cached);
  EXPECT_FALSE(Get("0")->was_cached);
}

TEST_F(FolderCacheTest, KeepsNothingOfAFailureOrACrash) {
  const auto fail = [](const Path& folder) {
    return WriteFile(folder / "half", "").ok() ? absl::InternalError("broken") : absl::OkStatus();
  };
  EXPECT_FALSE(cache_.Get("a", fail, {}).ok());
  EXPECT_TRUE(ListFolder(folder_.path())->empty());

  const Path draft = folder_.Write("a.entry.draft", {{"content/left", ""}});
  EXPECT_EQ(ListFolder(Get("a")->path)->size(), 1);
  EXPECT_FALSE(IsFolder(draft));
}

TEST_F(FolderCacheTest, RebuildsAnEntryThatHasLostFiles) {
  for (const char* lost : {"a.entry/content/file", "a.entry/file-count", "a.entry", ""}) {
    const FolderCache::Handle held = Get("a");
    EXPECT_TRUE(held->IsIntact());
    folder_.Remove(lost);
    EXPECT_FALSE(held->IsIntact()) << lost;
    const FolderCache::Handle rebuilt = Get("a");
    EXPECT_TRUE(!rebuilt->was_cached && IsFile(rebuilt->path / "file")) << lost;
    EXPECT_FALSE(held->IsIntact()) << lost;
  }
}

TEST_F(FolderCacheTest, KeepsNothingIfItIsDeletedWhileFilling) {
  const auto fill = [&](const Path& folder) {
    folder_.Remove("");
    folder_.Write(folder, {{"second-half", ""}});
    return absl::OkStatus();
  };
  EXPECT_TRUE(absl::IsAborted(cache_.Get("a", fill, {}).status()));
  EXPECT_FALSE(Get("a")->was_cached);
}

TEST_F(FolderCacheTest, AWaitingCallerCanBeStopped) {
  const auto unused = [](const Path&) { return absl::OkStatus(); };
  const auto fill = [&](const Path&) {
    return cache_.Get("a", unused, StopToken([] { return true; })).status();
  };
  EXPECT_TRUE(absl::IsCancelled(cache_.Get("a", fill, {}).status()));
}

TEST_F(FolderCacheTest, MakesATextOnce) {
  const auto make = [&]() -> absl::StatusOr<std::string> { return absl::StrCat(int{++fills_}); };
  for (int i = 0; i < 2; ++i) EXPECT_EQ(cache_.GetText("a", make, {}).value().Read(9).value(), "1");
}

}  // namespace
}  // namespace assay
