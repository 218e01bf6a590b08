#ifndef SERVER_SERVICE_GRADER_H_
#define SERVER_SERVICE_GRADER_H_

#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "server/metrics/metrics.h"
#include "server/problems/catalog.h"
#include "server/service/grading_queue.h"
#include "server/store/store.h"
#include "server/store/uploads.h"

namespace assay {

// Takes outputs from request to record. Thread-safe.
class Grader {
 public:
  Grader(Catalog& catalog, Store& store, const Uploads& uploads, Metrics& metrics)
      : catalog_(catalog), store_(store), uploads_(uploads), metrics_(metrics) {}

  // Requests for one problem share its plugin's messages, and all share one commit.
  Results<v1::Submission> Grade(std::span<const GradingRequest> requests, const StopToken& stop);

  absl::StatusOr<v1::CompareOutputResponse> Compare(const v1::CompareOutputRequest& request) const;

 private:
  struct Item;

  // Makes the item's job, unless it is a retry, whose result is its first record.
  absl::Status Prepare(Item& item, std::string_view caller);
  void GradeProblem(std::span<Item* const> items, const StopToken& stop);
  void Record(std::span<Item> items);

  template <typename Request>
  absl::StatusOr<Content> OutputOf(const Request& request) const;

  Catalog& catalog_;
  Store& store_;
  const Uploads& uploads_;
  Metrics& metrics_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_GRADER_H_
