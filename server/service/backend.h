#ifndef SERVER_SERVICE_BACKEND_H_
#define SERVER_SERVICE_BACKEND_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/log/log.h"
#include "server/metrics/endpoint.h"
#include "server/metrics/metrics.h"
#include "server/os/periodic.h"
#include "server/problems/catalog.h"
#include "server/service/challenger.h"
#include "server/service/grader.h"
#include "server/service/grading_queue.h"
#include "server/service/job_runner.h"
#include "server/service/judge.h"
#include "server/service/problems.h"
#include "server/service/records.h"
#include "server/store/uploads.h"

namespace assay {

// All of a server or a worker but its transport.
class Backend {
 public:
  struct Options {
    Store::Options store;
    // The built-in problems are added to its folders. Folders of its own come from `store.folder`,
    // and so do those of `toolchains`.
    Catalog::Options catalog;
    // With 0 slots, contestants' code is left to other processes. A package's own still gets one.
    Toolchains::Options toolchains;
    Jobs::Options jobs;
    // Files to hide from programs, wherever they lie.
    std::vector<Path> secrets;
    // Those whose jobs it takes. All if empty.
    std::vector<std::string> languages;
    std::optional<absl::Duration> payload_lifetime;
    int max_waiting_calls = GradingQueue::Options().max_waiting_calls;
    int64_t max_upload_bytes = 4096 * kMiB;
  };

  // `log` must outlive it.
  static absl::StatusOr<std::unique_ptr<Backend>> Open(Options options, Log& log);

  // Begins to work the queue off, and returns the languages that it takes. Call it once.
  absl::StatusOr<std::vector<std::string>> StartJudging();
  // Begins to take back the jobs of the dead, and to prune.
  void StartChores();
  // Null if it judges nothing.
  JobRunner* runner() { return runner_.get(); }

  // For jobs that came into a shared queue by other means than a server. Returns the problems that
  // it could not find for them.
  absl::StatusOr<std::vector<std::string>> PublishQueuedProblems();

  absl::StatusOr<v1::Host> ExamineHost(const StopToken& stop);
  Load MeasureLoad();

  Toolchains& toolchains() { return *parts_.toolchains; }
  Catalog& catalog() { return *parts_.catalog; }
  Store& store() { return *parts_.store; }
  Metrics& metrics() { return metrics_; }
  const Uploads& uploads() const { return uploads_; }
  Problems& problems() { return problems_; }
  Records& records() { return records_; }
  const Grader& grader() const { return grader_; }
  GradingQueue& grading_queue() { return grading_queue_; }
  Judge& judge() { return judge_; }
  Challenger& challenger() { return challenger_; }

 private:
  // Those that can fail to open.
  struct Parts {
    std::unique_ptr<Store> store;
    std::unique_ptr<Jobs> jobs;
    std::unique_ptr<Toolchains> toolchains;
    std::unique_ptr<Shelf> shelf;
    std::unique_ptr<Catalog> catalog;
  };

  Backend(const Options& options, Parts parts, Log& log);

  absl::StatusOr<std::vector<std::string>> LanguagesToTake();

  void Prune(absl::Duration age);

  const Options options_;
  Log& log_;
  const Parts parts_;
  Metrics metrics_;
  const Uploads uploads_;
  Revisions revisions_;
  Errands errands_;
  Problems problems_;
  Records records_;
  Grader grader_;
  GradingQueue grading_queue_;
  Judge judge_;
  Challenger challenger_;
  std::unique_ptr<JobRunner> runner_;
  std::optional<Periodic> sweeper_;
  std::optional<Periodic> pruner_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_BACKEND_H_
