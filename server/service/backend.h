#ifndef SERVER_SERVICE_BACKEND_H_
#define SERVER_SERVICE_BACKEND_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "server/catalog/catalog.h"
#include "server/db/storage.h"
#include "server/formats/read_package.h"
#include "server/log/log.h"
#include "server/metrics/endpoint.h"
#include "server/os/thread_pool.h"
#include "server/plugins/limits.h"
#include "server/sandbox/sandbox.h"
#include "server/service/api.h"
#include "server/service/maintenance.h"
#include "server/service/stored_timing.h"
#include "server/worker/worker.h"

namespace assay {

// All of a server or a worker but its transport. It makes the parts, and connects them.
class Backend {
 public:
  struct Options {
    Storage::Options storage;
    JobQueue::Options queue;
    // The built-in problems are added to its folders.
    Catalog::Options catalog;
    PackageOptions packages;
    PluginLimits plugin_limits;

    // With 0, contestants' code is left to other processes. A package's own still gets one slot.
    int slots = 1;
    bool use_cgroups = true;
    // Otherwise, verdicts rest on times as measured.
    bool scales_times = true;
    // The built-in definitions come before these.
    std::vector<Path> language_folders;
    // Where pinned toolchains are.
    Path toolchain_folder;
    // Those whose jobs it takes. All if empty.
    std::vector<std::string> languages;
    RunLimits compile_limits = kCompileLimits;
    int64_t cache_bytes = 2048 * kMiB;

    // Without this file, every caller is an admin.
    Path tokens;
    // Other files to hide from programs, wherever they lie.
    std::vector<Path> secrets;
    std::optional<absl::Duration> payload_lifetime;
    int max_grading_calls = GradingQueue::Options().max_waiting_calls;
    int max_watchers = 50'000;
    int64_t max_upload_bytes = 4096 * kMiB;
  };

  // `log` must outlive it.
  static absl::StatusOr<std::unique_ptr<Backend>> Open(const Options& options, Log& log);
  ~Backend();

  // Begins to work the queue off, and returns the languages that it takes. Call it once.
  absl::StatusOr<std::vector<std::string>> StartJudging();

  void StartMaintenance();

  // Gives the calls, through `drain_calls`, and the jobs until one deadline to finish. Returns
  // whether they did.
  bool Drain(absl::Time deadline, absl::FunctionRef<bool(absl::Duration)> drain_calls);

  // For jobs that came into the queue by other means than a server. Returns the problems that it
  // could not find for them.
  absl::StatusOr<std::vector<std::string>> PinQueuedProblems();

  bool is_healthy() const { return !maintenance_ || maintenance_->database_answers(); }
  Load MeasureLoad();

  Api& api() { return *api_; }
  Gate& gate() { return *gate_; }
  Catalog& catalog() { return *catalog_; }
  Storage& storage() { return *storage_; }
  Metrics& metrics() { return metrics_; }

 private:
  Backend(Options options, LanguageDefinitions languages, Log& log);

  absl::Status OpenParts();
  absl::Status OpenCatalog();
  absl::StatusOr<std::vector<std::string>> LanguagesToTake();
  void ListAsWorker(const std::vector<std::string>& languages);
  absl::StatusOr<v1::Host> DescribeHost(const v1::GetHostRequest& request, const StopToken& stop);
  bool is_only_host() const { return !options_.storage.spans_machines(); }

  const Options options_;
  Log& log_;
  Metrics metrics_;

  const LanguageDefinitions languages_;
  Sandbox sandbox_;
  FolderCache cache_;
  Toolchains toolchains_;

  // Each part may use those before it.
  std::unique_ptr<Storage> storage_;
  std::optional<StoredTiming> timing_;
  std::optional<HostTools> host_;
  std::optional<Records> records_;
  std::optional<Uploads> uploads_;
  std::unique_ptr<JobQueue> queue_;
  std::unique_ptr<Catalog> catalog_;
  std::optional<CatalogEditor> editor_;
  std::optional<Revisions> revisions_;
  std::optional<Gate> gate_;
  std::optional<JobWatchers> watchers_;
  std::optional<ChangeFeed> feed_;
  std::optional<ThreadPool> record_threads_;
  std::optional<JobCalls> job_calls_;
  std::optional<Api> api_;
  std::optional<Worker> worker_;
  std::unique_ptr<WorkerListing> worker_listing_;
  // Adds the languages' versions to the listing, so that the start need not wait for them.
  std::jthread version_finder_;
  std::optional<Maintenance> maintenance_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_BACKEND_H_
