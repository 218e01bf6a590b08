#include "server/formats/recognise.h"

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(PackageId, ComesFromThePath) {
  EXPECT_EQ(PackageId("/a/two words/", Format::kKattis), "two-words");
  EXPECT_EQ(PackageId("/a/sum-7$linux.zip", Format::kZip), "sum-7");
  EXPECT_EQ(PackageId("/a/testcase/koi/2020/1", Format::kTestcaseAc), "koi-2020-1");
  EXPECT_EQ(PackageId("/a/boj/1000", Format::kTestcaseAc), "boj-1000");
  EXPECT_EQ(PackageId("/a/boj/1000", Format::kKattis), "1000");
  EXPECT_TRUE(PackageId("/a/합", Format::kKattis).starts_with("package-"));
  EXPECT_NE(PackageId("/a/합", Format::kKattis), PackageId("/a/곱", Format::kKattis));
}

}  // namespace
}  // namespace assay
