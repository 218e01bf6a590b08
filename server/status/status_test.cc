#include "server/status/status.h"

#include <cerrno>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

using Code = absl::StatusCode;

TEST(Fault, OneCodeCanHaveDifferentOwners) {
  const absl::Status unmarked = absl::FailedPreconditionError("no generator");
  EXPECT_EQ(FaultOf(unmarked), Fault::kCaller);
  EXPECT_EQ(FaultOf(WithFault(Fault::kProblem, unmarked)), Fault::kProblem);
  EXPECT_EQ(FaultOf(HostSetupError("no compiler")), Fault::kHostSetup);
  EXPECT_EQ(HostSetupError("no compiler").code(), unmarked.code());
}

TEST(Fault, AMissingFileIsTheHostsThoughItsCodeIsNotFound) {
  const absl::Status missing = InContext("test 1", SystemError(ENOENT, "cache/x"));
  EXPECT_EQ(missing.code(), Code::kNotFound);
  EXPECT_TRUE(IsTransient(missing));
  EXPECT_TRUE(SystemError(0, "fine").ok());
  EXPECT_FALSE(IsTransient(absl::OkStatus()));
}

TEST(Fault, BlamingTheProblemNeverHidesTheHostsFault) {
  const struct {
    absl::Status error;
    Fault fault;
    Code code;
  } cases[] = {
      {absl::InvalidArgumentError("bad test"), Fault::kProblem, Code::kInternal},
      {absl::InternalError("crashed"), Fault::kProblem, Code::kInternal},
      {SystemError(ENOENT, "cache"), Fault::kHost, Code::kInternal},
      {SystemError(ENOSPC, "cache"), Fault::kHost, Code::kResourceExhausted},
      {HostSetupError("no compiler"), Fault::kHostSetup, Code::kInternal},
      {absl::UnavailableError("database"), Fault::kHost, Code::kUnavailable},
      {absl::CancelledError("stopped"), Fault::kHost, Code::kCancelled},
  };
  for (const auto& [error, fault, code] : cases) {
    const absl::Status blamed = BlameProblem("checker", error);
    EXPECT_EQ(FaultOf(blamed), fault) << error;
    EXPECT_EQ(blamed.code(), code) << error;
  }
}

}  // namespace
}  // namespace assay
