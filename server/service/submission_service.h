#ifndef SERVER_SERVICE_SUBMISSION_SERVICE_H_
#define SERVER_SERVICE_SUBMISSION_SERVICE_H_

#include <string>
#include <string_view>

#include "assay/v1/judge_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The methods of JudgeService that a contestant's submission goes through. Thread-safe.
class SubmissionService {
 public:
  explicit SubmissionService(const ServiceParts& parts) : parts_(parts) {}

  absl::StatusOr<v1::Submission> Create(const v1::CreateSubmissionRequest& request,
                                        const Call& call) const;
  // For a request with a run. Unless `callback_url` is empty, it is stored with the record.
  absl::StatusOr<v1::Submission> CreateRun(const v1::CreateSubmissionRequest& request,
                                           const Call& call, std::string callback_url) const;
  absl::StatusOr<v1::Submission> Cancel(const v1::CancelSubmissionRequest& request,
                                        const Call& call) const;

  // These two return at once. Unless they fail, they finish the call when the submission ends.
  absl::Status Watch(const v1::WatchSubmissionRequest& request, const CallPtr& call) const;
  absl::Status Wait(const v1::WaitSubmissionRequest& request, const CallPtr& call) const;

 private:
  // Refuses a program that no worker could judge on this task. Returns its language.
  absl::StatusOr<std::string> Admit(const v1::CreateSubmissionRequest& request, const Task& task,
                                    const Call& call) const;
  // Where others judge, it is for them to know which languages work.
  absl::Status CheckOffered(const std::string& language, const Call& call) const;
  // For a record that has just been stored or found.
  absl::StatusOr<v1::Submission> Show(v1::Submission record, const Caller& caller) const;

  const ServiceParts parts_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_SUBMISSION_SERVICE_H_
