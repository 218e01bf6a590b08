#ifndef SERVER_SERVICE_BACKEND_H_
#define SERVER_SERVICE_BACKEND_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "server/languages/toolchains.h"
#include "server/os/file.h"
#include "server/problems/catalog.h"
#include "server/service/challenger.h"
#include "server/service/grader.h"
#include "server/service/grading_queue.h"
#include "server/service/judge.h"
#include "server/service/problems.h"
#include "server/store/jobs.h"
#include "server/store/store.h"
namespace assay {

// All of a server but its transport.
class Backend {
 public:
  struct Options {
    Path data_folder;
    // The built-in problems are added to its folders. Folders of its own come from `data_folder`,
    // and so do those of `toolchains`.
    Catalog::Options catalog;
    Toolchains::Options toolchains;
    Jobs::Options jobs;
    int max_waiting_calls = GradingQueue::Options().max_waiting_calls;
    int64_t max_upload_bytes = 4096 * kMiB;
  };

  // `log` must outlive it.
  static absl::StatusOr<std::unique_ptr<Backend>> Open(Options options, Log& log);

  Toolchains& toolchains() { return *parts_.toolchains; }
  Catalog& catalog() { return *parts_.catalog; }
  Store& store() { return *parts_.store; }
  const Uploads& uploads() const { return uploads_; }
  Problems& problems() { return problems_; }
  const Grader& grader() const { return grader_; }
  GradingQueue& grading_queue() { return grading_queue_; }
  Judge& judge() { return judge_; }
  Challenger& challenger() { return challenger_; }

 private:
  // Those that can fail to open.
  struct Parts {
    std::unique_ptr<Toolchains> toolchains;
    std::unique_ptr<Catalog> catalog;
    std::unique_ptr<Store> store;
    std::unique_ptr<Jobs> jobs;
  };

  Backend(const Options& options, Parts parts, Log& log);

  const Parts parts_;
  const Uploads uploads_;
  Problems problems_;
  Grader grader_;
  GradingQueue grading_queue_;
  Judge judge_;
  Challenger challenger_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_BACKEND_H_
