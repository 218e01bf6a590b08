#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "server/languages/folder_cache.h"
#include "server/languages/java_source.h"
#include "server/languages/repair.h"
#include "server/os/temp_folder.h"

namespace assay {
namespace {

std::string Names(std::string_view source) {
  const JavaNames names = FindJavaNames(source);
  return names.file + " " + names.main_class;
}

TEST(JavaSource, FindsTheFileAndTheMainClass) {
  const std::string main = " { public static void main(String[] a) {} } ";
  EXPECT_EQ(Names("public class Dice" + main), "Dice Dice");
  EXPECT_EQ(Names("class Pair {} class Solution" + main), "Main Solution");
  EXPECT_EQ(Names("package a . b; public final class C" + main), "C a.b.C");
  EXPECT_EQ(Names("class Old" + main + "public class New" + main), "New New");
  EXPECT_EQ(Names("public class Outer { static class Inner" + main + "}"), "Outer Outer$Inner");
  EXPECT_EQ(Names("public class Empty { int x; }"), "Empty ");
}

TEST(JavaSource, IgnoresCommentsAndLiterals) {
  EXPECT_EQ(Names(R"(/* public class A { */ // package p;
    class B { char c = '}'; char q = '\''; String s = "\" } class C {"; Object o = B.class;
      String t = """
        } " public class D { """;
      public static void main(String[] a) {} })"),
            "Main B");
}

TEST(Repair, ReadsEveryEncodingAsTheSameText) {
  EXPECT_EQ(CleanSource("\xEF\xBB\xBF// 합\r\n"), "// 합\n");
  EXPECT_EQ(CleanSource("// \xC7\xD5\r\n"), "// 합\n");
  EXPECT_EQ(CleanSource("// g\xE5r\n"), "// går\n");
  EXPECT_EQ(CleanSource("# coding: cp949\n# \xC7\xD5\n"), "# coding: cp949\n# \xC7\xD5\n");
  EXPECT_EQ(WithPlainSpaces("int\u00A0x\u200B;"), "int x;");
}

class FolderCacheTest : public testing::Test {
 protected:
  FolderCache::Handle Get(const std::string& key) {
    const auto fill = [&](const Path& folder) {
      ++fills_;
      return WriteFile(folder / "file", std::string(kMiB, 'x'));
    };
    return cache_.Get(key, fill, {}).value();
  }

  TempFolder folder_ = TempFolder::Create(testing::TempDir()).value();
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

  ASSERT_TRUE(MakeFolder(folder_.path() / "a.draft/left").ok());
  EXPECT_EQ(ListFolder(Get("a")->path)->size(), 1);
}

}  // namespace

}  // namespace assay
