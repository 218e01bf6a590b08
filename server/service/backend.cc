#include "server/service/backend.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "server/os/host.h"
#include "server/os/stop_token.h"
#include "server/status/status.h"

namespace assay {

Backend::Backend(const Options& options, Parts parts, Log& log)
    : parts_(std::move(parts)),
      uploads_(options.data_folder / "uploads", options.max_upload_bytes),
      problems_(catalog(), toolchains(), options.max_upload_bytes),
      grader_(catalog(), store(), uploads_),
      grading_queue_({.threads = 4 * std::max(2, CoreCount()),
                      .threads_per_lane = std::max(2, CoreCount()),
                      .max_waiting_calls = options.max_waiting_calls},
                     [this](const GradingQueue::Requests& requests, const StopToken& stop) {
                       return grader_.Grade(requests, stop);
                     }),
      judge_(catalog(), toolchains(), store(), *parts_.jobs, log),
      challenger_(catalog(), toolchains(), store(), uploads_) {}

absl::StatusOr<std::unique_ptr<Backend>> Backend::Open(Options options, Log& log) {
  options.catalog.folders.push_back(InstallPrefix() / "libexec/assay/plugins");
  options.catalog.data_folder = options.data_folder;
  options.toolchains.prefix = InstallPrefix();
  options.toolchains.cache_folder = options.data_folder / "cache";

  Parts parts;
  ASSIGN_OR_RETURN(parts.store, Store::Open(options.data_folder));
  ASSIGN_OR_RETURN(parts.jobs, Jobs::Open(*parts.store, options.jobs));
  ASSIGN_OR_RETURN(parts.toolchains, Toolchains::Open(options.toolchains));
  parts.toolchains->Hide(options.data_folder);
  ASSIGN_OR_RETURN(parts.catalog, Catalog::Open(options.catalog, *parts.toolchains));
  return absl::WrapUnique(new Backend(options, std::move(parts), log));
}

}  // namespace assay
