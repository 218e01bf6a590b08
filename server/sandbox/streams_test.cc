#include "server/sandbox/streams.h"

#include <string_view>
#include <vector>

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(CaptureTest, KeepsTheHeadAndTheTail) {
  const struct {
    size_t head;
    size_t tail;
    std::vector<std::string_view> writes;
    std::string_view kept;
  } cases[] = {
      {3, 0, {}, ""},
      {3, 0, {"ab"}, "ab"},
      {3, 0, {"ab", "cde"}, "abc"},
      {2, 2, {"abcd"}, "abcd"},
      {2, 2, {"abcde"}, "ab\n…\nde"},
      {2, 2, {"a", "bc", "d", "ef"}, "ab\n…\nef"},
      {0, 0, {"abc"}, ""},
  };
  for (const auto& [head, tail, writes, kept] : cases) {
    Capture capture = Capture::Open(head, tail).value();
    int64_t total = 0;
    for (const std::string_view bytes : writes) {
      ASSERT_TRUE(WriteAll(capture.write_end(), bytes).ok());
      EXPECT_EQ(UnreadBytes(capture.read_end()), bytes.size());
      ASSERT_TRUE(capture.Drain().ok());
      total += std::ssize(bytes);
    }
    EXPECT_TRUE(capture.Drain().ok()) << "an empty pipe is no error";
    EXPECT_EQ(capture.total_bytes(), total);
    EXPECT_EQ(capture.Take(), kept);
  }
}

}  // namespace
}  // namespace assay
