#ifndef SERVER_SERVICE_REJUDGE_REPORTS_H_
#define SERVER_SERVICE_REJUDGE_REPORTS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "assay/v1/judge_service.pb.h"
#include "server/records/changes.h"

namespace assay {

// The message for a submission that has a new result, or has failed to get one.
v1::Rejudgement MakeRejudgement(const v1::Submission& before,
                                const absl::StatusOr<v1::Submission>& after);

// Whether the verdict, the score or any group's result differs.
bool ResultsDiffer(const v1::Submission& before, const v1::Submission& after);

// Finds in the log of changes how the submissions that a call has queued have ended.
class AwaitedRejudgements {
 public:
  // Changes up to `position` came before it was queued. `unfinished` is its record if it had no
  // result then.
  void Await(int64_t id, int64_t position, std::optional<v1::Submission> unfinished);
  bool empty() const { return awaited_.empty(); }

  // Empty unless the change is the end of one of them.
  std::optional<v1::Rejudgement> Take(const LoggedChange& logged);

 private:
  struct Awaited {
    int64_t position = 0;
    // Null for most, which keeps a long list small.
    std::shared_ptr<const v1::Submission> unfinished;
  };

  std::map<int64_t, Awaited> awaited_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_REJUDGE_REPORTS_H_
