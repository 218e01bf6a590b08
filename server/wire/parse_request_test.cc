#include "server/wire/parse_request.h"

#include <cerrno>
#include <string>

#include "assay/v1/grader_service.pb.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/wire/error.h"

namespace assay {
namespace {

std::string Repeated(const std::string& bytes, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += bytes;
  return all;
}

const std::string& EmptyItem() {
  static const auto* const kBytes = new std::string("\x0a\x00", 2);
  return *kBytes;
}

TEST(ParseRequest, TakesTheLargestBatchWithEveryField) {
  v1::BatchGradeOutputsRequest sent;
  v1::GradeOutputRequest item;
  item.set_problem("p");
  item.set_input("i");
  item.set_output("o");
  item.set_contestant("c");
  item.set_request_id("r");
  item.mutable_comparison()->set_absolute_tolerance(1);
  item.mutable_comparison()->set_ignore_case(true);
  for (int i = 0; i < kMaxRepeatedItems; ++i) *sent.add_requests() = item;
  v1::BatchGradeOutputsRequest parsed;
  ASSERT_TRUE(ParseRequest(sent.SerializeAsString(), parsed).ok());
  EXPECT_TRUE(parsed.SerializeAsString() == sent.SerializeAsString());
}

TEST(ParseRequest, RefusesBeforeItParses) {
  const struct {
    std::string bytes;
    const char* cause;
  } cases[] = {
      {Repeated(EmptyItem(), kMaxRepeatedItems + 2), "has 10002 requests; the limit is 10000"},
      {Repeated("\x78\x01", kMaxRequestFields + 1), "too many fields"},
      {"\x7b\x78\x01\x7c", "not a valid BatchGradeOutputsRequest"},  // A group.
      {"\x0a\x05\x78", "not a valid BatchGradeOutputsRequest"},      // Cut short.
      {std::string(1, '\0'), "not a valid BatchGradeOutputsRequest"},
  };
  for (const auto& [bytes, cause] : cases) {
    v1::BatchGradeOutputsRequest parsed;
    const absl::Status status = ParseRequest(bytes, parsed);
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << cause;
    EXPECT_THAT(status.message(), testing::HasSubstr(cause));
    EXPECT_EQ(parsed.requests_size(), 0);
  }
}

TEST(ParseRequest, DropsUnknownFieldsAtAnyDepth) {
  // Field 15, and field 1 as a number where it should be a text.
  for (const char* item : {"\x0a\x02\x78\x01", "\x0a\x02\x08\x01"}) {
    v1::BatchGradeOutputsRequest parsed;
    ASSERT_TRUE(ParseRequest(item, parsed).ok());
    EXPECT_EQ(parsed.SerializeAsString(), EmptyItem());
  }
}

TEST(Error, AHostsFaultNeverReadsAsTheCallers) {
  EXPECT_TRUE(absl::IsInternal(FromProto(ToProto(SystemError(ENOENT, "cache")))));
  EXPECT_TRUE(absl::IsResourceExhausted(FromProto(ToProto(SystemError(ENOSPC, "cache")))));
  EXPECT_TRUE(absl::IsNotFound(FromProto(ToProto(absl::NotFoundError("no such problem")))));
}

}  // namespace
}  // namespace assay
