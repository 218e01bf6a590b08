#include "server/service/caller.h"

#include <cerrno>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/wire/error.h"

namespace assay {
namespace {

TEST(ShownTo, ASubmitterSeesOnlyErrorsThatAreAboutTheirCall) {
  const Caller submitter = {.name = "kim", .role = Role::kSubmit};
  for (const absl::Status& secret :
       {SystemError(ENOSPC, "all-equal.in"), SystemError(ENOENT, "all-equal.in"),
        ProblemError("all-equal.in"), absl::FailedPreconditionError("all-equal.in"),
        absl::ResourceExhaustedError("all-equal.in")}) {
    const v1::Error shown = ToProto(ShownTo(submitter, secret));
    EXPECT_THAT(shown.message(), testing::Not(testing::HasSubstr("all-equal")));
    EXPECT_EQ(shown.code(), ToProto(secret).code());
    EXPECT_EQ(ShownTo(Caller(), secret), secret);
  }
  for (const absl::Status& own :
       {absl::NotFoundError("no such problem"), LimitError("the queue is full")}) {
    EXPECT_EQ(ShownTo(submitter, own), own);
  }
}

}  // namespace
}  // namespace assay
