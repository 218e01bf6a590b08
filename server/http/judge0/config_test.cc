#include "server/http/judge0/config.h"

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(Judge0Config, ReadsAFileAsItIsSaved) {
  for (const char* text :
       {"CPU_TIME_LIMIT=2.5",
        "\xEF\xBB\xBF"
        "CPU_TIME_LIMIT=2.5\r\nMEMORY_LIMIT=\r\n",
        "# a\n\n export CPU_TIME_LIMIT = \"2.5\"  # b\nCOUNT=$(nproc)\nAUTHN_TOKEN=a b"}) {
    const Judge0Config config = Judge0Config::Parse(text, /*server_authenticates=*/true).value();
    EXPECT_EQ(config.Number("cpu_time_limit"), 2.5) << text;
    EXPECT_EQ(config.Number("memory_limit"), 128'000) << text;
  }
}

TEST(Judge0Config, NamesTheCause) {
  const auto cause = [](const char* text) {
    return std::string(
        Judge0Config::Parse(text, /*server_authenticates=*/false).status().message());
  };
  EXPECT_EQ(cause("\nsecret"), "line 2 is not NAME=VALUE");
  EXPECT_EQ(cause("CPU_TIME_LIMIT=2,5"),
            "line 1: CPU_TIME_LIMIT: \"2,5\" is not a number from 0 to a billion");
  EXPECT_EQ(cause("ENABLE_WAIT_RESULT=off"),
            "line 1: ENABLE_WAIT_RESULT: \"off\" is neither true nor false");
  EXPECT_EQ(cause("MAX_CPU_TIME_LIMIT=4"), "CPU_TIME_LIMIT is above MAX_CPU_TIME_LIMIT");
  EXPECT_EQ(cause("ALLOW_IP=10.0.0.1"),
            "line 1: ALLOW_IP has no effect here; guard the server with --tokens FILE");
}

}  // namespace
}  // namespace assay
