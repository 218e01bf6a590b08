#include "server/languages/repair.h"

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(Repair, ReadsEveryEncodingAsTheSameText) {
  EXPECT_EQ(CleanSource("\xEF\xBB\xBF// 합\r\n"), "// 합\n");
  EXPECT_EQ(CleanSource("// \xC7\xD5\r\n"), "// 합\n");
  EXPECT_EQ(CleanSource("// g\xE5r\n"), "// går\n");
  EXPECT_EQ(CleanSource("# coding: cp949\n# \xC7\xD5\n"), "# coding: cp949\n# \xC7\xD5\n");
  EXPECT_EQ(WithPlainSpaces("int\u00A0x\u200B;"), "int x;");
}

}  // namespace
}  // namespace assay
