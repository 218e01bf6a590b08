#ifndef SERVER_SERVICE_GRADING_SERVICE_H_
#define SERVER_SERVICE_GRADING_SERVICE_H_

#include <span>
#include <string_view>

#include "assay/v1/grader_service.pb.h"
#include "server/service/call.h"
#include "server/service/grading_queue.h"
#include "server/service/parts.h"

namespace assay {

// Takes outputs from request to record. Thread-safe.
class GradingService {
 public:
  GradingService(const ServiceParts& parts, int max_waiting_calls);

  // These two return at once. Unless they fail, they finish the call when its records are on disk.
  // The request must live as long as the call.
  absl::Status GradeOne(const v1::GradeOutputRequest& request, const CallPtr& call);
  absl::Status GradeBatch(const v1::BatchGradeOutputsRequest& request, const CallPtr& call);

  absl::StatusOr<v1::CompareOutputResponse> Compare(const v1::CompareOutputRequest& request,
                                                    const Call& call) const;

  int waiting_calls() { return queue_.waiting_calls(); }

 private:
  struct Item;

  // Requests for one problem share its plugin's messages, and all share one commit.
  Results<v1::Submission> Grade(std::span<const GradingRequest> requests, const StopToken& stop);
  // Makes the item's job, unless it is a retry, whose result is its first record.
  absl::Status Prepare(Item& item, std::string_view caller);
  void GradeProblem(std::span<Item* const> items, const StopToken& stop);
  void Record(std::span<Item> items);
  template <typename Request>
  absl::StatusOr<Content> OutputOf(const Request& request) const;

  const ServiceParts parts_;
  GradingQueue queue_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_GRADING_SERVICE_H_
