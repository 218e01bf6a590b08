#include "server/http/json.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

std::string Repeated(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::string CauseOf(const std::string& text) {
  return std::string(ParseJsonObject(text).status().message());
}

TEST(ParseJsonObject, BoundsDepthAndMemory) {
  const auto nested = [](int depth) {
    return Repeated("{\"a\":", depth) + "1" + Repeated("}", depth);
  };
  EXPECT_EQ(CauseOf(nested(32)), "");
  EXPECT_THAT(CauseOf(nested(33)), testing::HasSubstr("too deep"));
  EXPECT_EQ(CauseOf("{\"a\":[" + Repeated("0,", 1000) + "0]}"), "");
  EXPECT_EQ(CauseOf("{\"a\":[" + Repeated("0,", 100'000) + "0]}"), "the body has too many values");
}

TEST(ParseJsonObject, ItsResultCanGrow) {
  json::object parsed = ParseJsonObject("{}").value();
  parsed["a"] = std::string(4 << 20, 'x');
  EXPECT_EQ(parsed.at("a").as_string().size(), 4 << 20);
}

TEST(ParseJsonObject, TakesLongTextsOfAnySize) {
  for (int count = 300'000; count < 1'300'000; count += 200'000) {
    const auto parsed =
        ParseJsonObject("\xEF\xBB\xBF{\"a\":\"\\n" + Repeated("12345678", count) + "\"}");
    EXPECT_EQ(parsed.value().at("a").as_string().size(), (8 * count) + 1);
  }
}

}  // namespace
}  // namespace assay
