#ifndef SERVER_SERVICE_ERRANDS_H_
#define SERVER_SERVICE_ERRANDS_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/worker/v1/errand.pb.h"
#include "server/service/revisions.h"
#include "server/store/jobs.h"
#include "server/stress/arena.h"

namespace assay {

using worker::v1::Errand;
using worker::v1::ErrandReply;

// Runs contestants' code for calls that wait for the result: in this process, or by way of the
// queue in whichever has a slot. Thread-safe.
class Errands {
 public:
  using Observer = absl::FunctionRef<void(const ErrandReply&)>;

  Errands(Toolchains& toolchains, Revisions& revisions, Jobs& jobs, bool use_queue);

  bool uses_queue() const { return use_queue_; }

  // Returns the last reply, and shows `see` some of those before it. `problem` is null for a run
  // without one. `share` is whose turn in the queue it takes.
  absl::StatusOr<ErrandReply> Send(Problem* problem, Errand errand, const std::string& share,
                                   Observer see, const StopToken& stop);
  absl::StatusOr<ErrandReply> Send(Problem* problem, Errand errand, const std::string& share,
                                   const StopToken& stop) {
    return Send(problem, std::move(errand), share, [](const ErrandReply&) {}, stop);
  }

  // The work itself.
  absl::StatusOr<ErrandReply> Do(Problem* problem, const Errand& errand, Observer see,
                                 const StopToken& stop);

 private:
  absl::StatusOr<ErrandReply> Await(int64_t id, Observer see, const StopToken& stop);

  Toolchains& toolchains_;
  Revisions& revisions_;
  Jobs& jobs_;
  const bool use_queue_;
  Turns turns_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_ERRANDS_H_
