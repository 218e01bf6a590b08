#include "server/service/backend.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "server/os/host.h"

namespace assay {

Backend::Backend(const Options& options, std::unique_ptr<Catalog> catalog,
                 std::unique_ptr<Store> store)
    : catalog_(std::move(catalog)),
      store_(std::move(store)),
      uploads_(options.data_folder / "uploads", options.max_upload_bytes),
      problems_(*catalog_),
      grader_(*catalog_, *store_, uploads_),
      grading_queue_({.threads = 4 * std::max(2, CoreCount()),
                      .threads_per_lane = std::max(2, CoreCount()),
                      .max_waiting_calls = options.max_waiting_calls},
                     [this](const GradingQueue::Requests& requests, const StopToken& stop) {
                       return grader_.Grade(requests, stop);
                     }) {}

absl::StatusOr<std::unique_ptr<Backend>> Backend::Open(Options options) {
  options.catalog.folders.push_back(InstallPrefix() / "libexec/assay/plugins");
  ASSIGN_OR_RETURN(std::unique_ptr<Catalog> catalog, Catalog::Open(options.catalog));
  ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(options.data_folder));
  return absl::WrapUnique(new Backend(options, std::move(catalog), std::move(store)));
}

}  // namespace assay
