#include "server/service/backend.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "server/languages/doctor.h"
#include "server/os/host.h"
#include "server/service/shared_shelf.h"
#include "server/status/status.h"
#include "server/store/retention.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

std::unique_ptr<Shelf> MakeShelf(Store& store) {
  if (!store.is_shared()) return std::make_unique<Shelf>(store.folder(), store.folder());
  const std::string database = Sha256().Add(store.place()).Finish().substr(0, 16);
  return std::make_unique<SharedShelf>(store.folder() / "shared" / database, store.shared_files());
}

}  // namespace

Backend::Backend(const Options& options, Parts parts, Log& log)
    : options_(options),
      log_(log),
      parts_(std::move(parts)),
      uploads_(store(), options.max_upload_bytes),
      revisions_(catalog(), toolchains(), store()),
      errands_(toolchains(), revisions_, *parts_.jobs,
               /*use_queue=*/store().is_shared() || options.toolchains.slots == 0),
      problems_(catalog(), toolchains(), errands_, options.max_upload_bytes),
      records_(store()),
      grader_(catalog(), store(), uploads_, metrics_),
      grading_queue_({.threads = 4 * std::max(2, CoreCount()),
                      .threads_per_lane = std::max(2, CoreCount()),
                      .max_waiting_calls = options.max_waiting_calls},
                     [this](const GradingQueue::Requests& requests, const StopToken& stop) {
                       return grader_.Grade(requests, stop);
                     }),
      judge_(catalog(), toolchains(), store(), *parts_.jobs, revisions_, errands_),
      challenger_(catalog(), errands_, store(), uploads_, metrics_) {}

absl::StatusOr<std::unique_ptr<Backend>> Backend::Open(Options options, Log& log) {
  const Path& data_folder = options.store.folder;
  options.catalog.folders.push_back(InstallPrefix() / "libexec/assay/plugins");
  options.catalog.data_folder = data_folder;
  Toolchains::Options tools = options.toolchains;
  tools.prefix = InstallPrefix();
  tools.cache_folder = data_folder / "cache";
  tools.slots = std::max(1, tools.slots);

  Parts parts;
  ASSIGN_OR_RETURN(parts.store, Store::Open(options.store));
  ASSIGN_OR_RETURN(parts.jobs, Jobs::Open(*parts.store, options.jobs));
  ASSIGN_OR_RETURN(parts.toolchains, Toolchains::Open(tools));
  parts.toolchains->Hide(data_folder);
  for (const Path& secret : options.secrets) parts.toolchains->Hide(secret);
  parts.shelf = MakeShelf(*parts.store);
  ASSIGN_OR_RETURN(parts.catalog, Catalog::Open(options.catalog, *parts.shelf, *parts.toolchains));
  return absl::WrapUnique(new Backend(options, std::move(parts), log));
}

absl::StatusOr<std::vector<std::string>> Backend::StartJudging() {
  if (options_.toolchains.slots == 0) return std::vector<std::string>();
  ASSIGN_OR_RETURN(std::vector<std::string> languages, LanguagesToTake());
  runner_ = std::make_unique<JobRunner>(Assignment::Parts{.store = store(),
                                                          .jobs = *parts_.jobs,
                                                          .revisions = revisions_,
                                                          .errands = errands_,
                                                          .toolchains = toolchains(),
                                                          .metrics = metrics_,
                                                          .log = log_},
                                        languages);
  return languages;
}

absl::StatusOr<std::vector<std::string>> Backend::LanguagesToTake() {
  for (const std::string& id : options_.languages) {
    RETURN_IF_ERROR(toolchains().Choose(id, "").status());
    RETURN_IF_ERROR(toolchains().Find(id, {}).status());
  }
  if (!options_.languages.empty()) return options_.languages;

  // On one machine, what does not work here works nowhere, and its job should fail with the reason.
  if (store().is_shared()) RETURN_IF_ERROR(toolchains().sandbox().status());
  std::vector<std::string> languages;
  for (const auto& [id, definition] : toolchains().definitions()) {
    if (definition.data.jury_only()) continue;
    const absl::Status works =
        store().is_shared() ? toolchains().Find(id, {}).status() : absl::OkStatus();
    if (works.ok()) languages.push_back(id);
    if (!works.ok() && definition.tool.ok()) {
      log_.Write(Log::Level::kWarning, "language_failed",
                 {{.key = "error", .value = works.message()}});
    }
  }
  return languages;
}

void Backend::StartChores() {
  sweeper_.emplace(absl::Seconds(1), [this] {
    const int64_t lost = parts_.jobs->Sweep().value_or(0);
    if (lost == 0) return;
    metrics_.CountFailure("lost_job", lost);
    log_.Write(Log::Level::kWarning, "jobs_taken_back", {{.key = "count", .value = lost}});
  });
  if (const std::optional<absl::Duration> age = options_.payload_lifetime) {
    pruner_.emplace(std::clamp(*age / 10, absl::Seconds(1), absl::Hours(1)),
                    [this, age] { Prune(*age); });
  }
}

void Backend::Prune(absl::Duration age) {
  // The rest can wait for the next time, and must not hold up a shutdown.
  const StopToken stop([end = absl::Now() + absl::Seconds(20)] { return absl::Now() > end; });
  const absl::StatusOr<Pruned> pruned = assay::Prune(store(), age, stop);
  if (!pruned.ok()) {
    log_.Write(Log::Level::kWarning, "pruning_unfinished",
               {{.key = "error", .value = pruned.status().message()}});
  } else if (pruned->payloads + pruned->uploads > 0) {
    log_.Write(Log::Level::kInfo, "pruned",
               {{.key = "payloads", .value = pruned->payloads},
                {.key = "uploads", .value = pruned->uploads}});
  }
}

absl::StatusOr<std::vector<std::string>> Backend::PublishQueuedProblems() {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, parts_.jobs->QueuedProblems());
  std::vector<std::string> missing;
  for (const std::string& id : ids) {
    const auto problem = catalog().Find(id, {});
    if (problem.ok()) RETURN_IF_ERROR(revisions_.Publish(**problem, {}));
    if (!problem.ok()) missing.push_back(id);
  }
  return missing;
}

Load Backend::MeasureLoad() {
  Load load = {.slots = runner_ == nullptr ? 0 : toolchains().slots(),
               .busy_slots = toolchains().busy_slots(),
               .waiting_calls = grading_queue_.waiting_calls()};
  const absl::StatusOr<std::vector<JobCount>> counts = parts_.jobs->Count();
  load.database_answers = counts.ok();
  for (const JobCount& jobs : counts.value_or(std::vector<JobCount>())) {
    load.queue.push_back({.priority = NameOf(jobs.priority),
                          .language = jobs.language,
                          .running = jobs.running,
                          .count = jobs.count,
                          .oldest = jobs.oldest});
  }
  return load;
}

absl::StatusOr<v1::Host> Backend::ExamineHost(const StopToken& stop) {
  ASSIGN_OR_RETURN(v1::Host host, assay::ExamineHost(toolchains(), stop));
  host.set_slots(options_.toolchains.slots);
  return host;
}

}  // namespace assay
