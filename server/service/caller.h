// Who is calling, and what they may know.

#ifndef SERVER_SERVICE_CALLER_H_
#define SERVER_SERVICE_CALLER_H_

#include <string>
#include <string_view>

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

// Whose turn in the queue a piece of work takes. A submitter could choose a new label for each.
inline std::string OwnerOf(const Caller& caller, const std::string& contestant) {
  if (contestant.empty() || !caller.is_trusted()) return caller.name;
  return caller.name.empty() ? contestant : caller.name + "\n" + contestant;
}

// PERMISSION_DENIED, unless the caller is trusted. `what` is the message's subject.
absl::Status RequireTrusted(const Caller& caller, std::string_view what);

// Limits a filter to the records that the caller may see.
absl::Status RestrictToOwn(const Caller& caller, v1::SubmissionFilter& filter);

// The functions below give what the caller may see.

// NOT_FOUND if the record is not theirs. For one who is not trusted, and in a contestant's view, it
// copies only the fields that are known to be harmless, so a new field starts out hidden.
absl::StatusOr<v1::Submission> ShownTo(const Caller& caller, v1::Submission record,
                                       v1::SubmissionView view = v1::SUBMISSION_VIEW_BASIC);
absl::StatusOr<v1::Change> ShownTo(const Caller& caller, v1::Change change);
v1::Problem ShownTo(const Caller& caller, v1::Problem problem);
v1::RunProgramResponse ShownTo(const Caller& caller, v1::RunProgramResponse run);
absl::Status ShownTo(const Caller& caller, const absl::Status& error);

}  // namespace assay

#endif  // SERVER_SERVICE_CALLER_H_
