#include "server/languages/java_source.h"

#include <string>
#include <string_view>

#include "gtest/gtest.h"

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

}  // namespace
}  // namespace assay
