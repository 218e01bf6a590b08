#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "server/text/counted.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/text/suggest.h"

namespace assay {
namespace {

using namespace std::string_literals;

void ExpectDecodes(const std::string& bytes, const std::string& expected) {
  for (size_t chunk_size = 1; chunk_size <= bytes.size() + 1; ++chunk_size) {
    MemorySource raw(bytes, chunk_size);
    DecodingSource decoded(raw);
    EXPECT_EQ(ReadAll(decoded, 100).value(), expected) << "in chunks of " << chunk_size;
  }
}

TEST(DecodeTest, DropsTheByteOrderMark) {
  ExpectDecodes("\uFEFF7\n", "7\n");
  ExpectDecodes("\uFEFF", "");
}

TEST(DecodeTest, KeepsBytesThatHaveNoMark) {
  for (const std::string& bytes : {""s, "7"s, "\xEF\xBB"s, "\xFF"s, "7\0\n\0"s}) {
    ExpectDecodes(bytes, bytes);
  }
}

TEST(DecodeTest, ConvertsUtf16OfEitherByteOrder) {
  ExpectDecodes("\xFF\xFEx\0\x00\xAC\x3D\xD8\x80\xDE"s, "x가🚀");
  ExpectDecodes("\xFE\xFF\0x\xAC\x00\xD8\x3D\xDE\x80"s, "x가🚀");
}

TEST(DecodeTest, NeverDropsBrokenUtf16) {
  ExpectDecodes("\xFF\xFEx\0y"s, "x\uFFFD");
  ExpectDecodes("\xFF\xFEx\0\x3D\xD8"s, "x\uFFFD");
  ExpectDecodes("\xFF\xFE\x3D\xD8x\0"s, "\uFFFDx");
}

TEST(CleanTest, UnifiesLineEnds) {
  EXPECT_EQ(CleanText("a\r\nb\rc\r\r\nd\r\re\n\r"), "a\nb\nc\nd\n\ne\n\n");
}

TEST(CleanTest, ReplacesNoBreakSpacesOnlyInInputs) {
  EXPECT_EQ(CleanInput("1\u00A02\u202F3"), "1 2 3");
  EXPECT_EQ(CleanText("1\u00A02"), "1\u00A02");
}

TEST(EscapeTest, ShowsWhatCannotBeSeen) {
  EXPECT_EQ(Printable("a\0\x1b[0m\n\xff\u00A0\u202E가"s), R"(a\x00\x1b[0m\n\xff\u00a0\u202e가)");
  EXPECT_EQ(Printable("\xED\xA0\x80\xC0\x80"), R"(\xed\xa0\x80\xc0\x80)");
  EXPECT_EQ(PrintableLines("a\tb\r\n", 10), "a\tb\\r\n");
  EXPECT_EQ(Quote(R"(a"\n)"), R"("a\"\\n")");
}

TEST(EscapeTest, NeverCutsACharacter) {
  EXPECT_EQ(Printable("가나다", 8), "가나…");
  EXPECT_EQ(Printable("가나다", 9), "가나다");
}

TEST(Sha256Test, MatchesThePublishedVector) {
  EXPECT_EQ(Sha256().Add("a").Add("bc").Finish(),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Sha256Test, TellsFieldsApart) {
  EXPECT_NE(Sha256().AddField("a").AddField("bc").Finish(),
            Sha256().AddField("ab").AddField("c").Finish());
}

TEST(SuggestTest, NamesOnlyACloseMatch) {
  const std::vector<std::string> known = {"boj-17825", "boj-2480", "boj-2484"};
  for (const char* typed : {"boj2480", "BOJ-2480", "2480", "boj-2840", "boj_2480"}) {
    EXPECT_EQ(DidYouMean(typed, known), "; did you mean boj-2480?") << typed;
  }
  EXPECT_EQ(DidYouMean("hello", known), "");
  EXPECT_EQ(DidYouMean("", known), "");
}

TEST(CountedTest, OnlyOneIsSingular) {
  EXPECT_EQ(Counted(0, "line"), "0 lines");
  EXPECT_EQ(Counted(1, "line"), "1 line");
  EXPECT_EQ(Counted(2, "line"), "2 lines");
}

TEST(ToValidUtf8, ReplacesOnlyWhatIsNotUtf8) {
  EXPECT_EQ(ToValidUtf8("é\xff€\xe2\x82"), "é\uFFFD€\uFFFD\uFFFD");
}

}  // namespace
}  // namespace assay
