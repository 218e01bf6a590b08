#ifndef SERVER_SERVICE_SUBMISSION_EVENTS_H_
#define SERVER_SERVICE_SUBMISSION_EVENTS_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "assay/v1/judge_service.pb.h"

namespace assay {

// Turns the states of a submission into the events of WatchSubmission, each of them once.
class SubmissionEvents {
 public:
  // What is new since the last call. The stream's last message, the whole record, is not among it.
  std::vector<v1::SubmissionEvent> NewIn(const v1::Submission& submission);

 private:
  // The revision and the attempt. When either changes, the tests start anew.
  std::tuple<std::string, int> run_;
  // The state, whether compiling has ended, and the fields of its QueuePosition.
  std::tuple<v1::Submission::State, bool, int64_t, bool> stage_;
  int sent_tests_ = 0;
};

}  // namespace assay

#endif  // SERVER_SERVICE_SUBMISSION_EVENTS_H_
