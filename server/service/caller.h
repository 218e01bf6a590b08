// Who is calling, and what they may know.

#ifndef SERVER_SERVICE_CALLER_H_
#define SERVER_SERVICE_CALLER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/submission.pb.h"

namespace assay {

enum class Role { kMonitor, kSubmit, kJudge, kAdmin };

struct Caller {
  // Empty on a server without authentication.
  std::string name;
  Role role = Role::kAdmin;

  // Whether tests, answers and other callers' records are open to them.
  bool is_trusted() const { return role == Role::kJudge || role == Role::kAdmin; }
};

inline bool MaySee(const Caller& caller, const v1::Submission& record) {
  return caller.is_trusted() || record.caller() == caller.name;
}

// The functions below give what the caller may see.

// NOT_FOUND if the record is not theirs. For one who is not trusted, it copies only the fields that
// are known to be harmless, so a new field starts out hidden.
absl::StatusOr<v1::Submission> ShownTo(const Caller& caller, v1::Submission record);
v1::Problem ShownTo(const Caller& caller, v1::Problem problem);
v1::RunProgramResponse ShownTo(const Caller& caller, v1::RunProgramResponse run);
absl::Status ShownTo(const Caller& caller, const absl::Status& error);

}  // namespace assay

#endif  // SERVER_SERVICE_CALLER_H_
