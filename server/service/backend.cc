#include "server/service/backend.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/time/clock.h"
#include "server/formats/package_loader.h"
#include "server/os/host.h"
#include "server/os/temp_folder.h"
#include "server/plugins/plugin_loader.h"
#include "server/service/erase_copies.h"
#include "server/service/host_report.h"
#include "server/service/installation.h"
#include "server/task/id.h"

namespace assay {

Backend::Backend(Options options, LanguageDefinitions languages, Log& log)
    : options_(std::move(options)),
      log_(log),
      languages_(std::move(languages)),
      sandbox_({.helper = SandboxHelper(),
                .optional_paths = languages_.VisiblePaths(),
                .use_cgroups = options_.use_cgroups},
               std::max(1, options_.slots)),
      cache_(Storage::CacheIn(options_.storage.folder), options_.cache_bytes),
      toolchains_(languages_, sandbox_, cache_, options_.compile_limits) {}

absl::StatusOr<std::unique_ptr<Backend>> Backend::Open(const Options& options, Log& log) {
  ASSIGN_OR_RETURN(LanguageDefinitions languages,
                   ReadLanguages(options.language_folders, options.toolchain_folder));
  auto backend = absl::WrapUnique(new Backend(options, std::move(languages), log));
  RETURN_IF_ERROR(backend->OpenParts());
  return backend;
}

Backend::~Backend() {
  if (storage_ != nullptr) storage_->PrepareToExit();
  version_finder_ = {};
  worker_listing_.reset();
  worker_.reset();
  maintenance_.reset();
  record_threads_.reset();  // A thread may still be leaving a function of the API.
}

absl::Status Backend::OpenParts() {
  std::unique_ptr<Tokens> tokens;
  if (!options_.tokens.empty()) {
    ASSIGN_OR_RETURN(tokens, Tokens::Open(options_.tokens, log_));
  }
  ASSIGN_OR_RETURN(storage_, Storage::Open(options_.storage));
  timing_.emplace(storage_->connections(), options_.scales_times);
  host_.emplace(languages_, toolchains_, sandbox_, cache_, *timing_);
  records_.emplace(storage_->connections());
  uploads_.emplace(storage_->files(), options_.max_upload_bytes);
  ASSIGN_OR_RETURN(queue_, JobQueue::Open(*storage_, options_.queue));
  // What dead processes have left. Records stay readable if it fails, as on a full disk.
  if (is_only_host()) queue_->Sweep().IgnoreError();
  TempFolder::RemoveAbandoned(storage_->files().draft_folder());
  EraseCopies(*storage_);
  RETURN_IF_ERROR(OpenCatalog());
  editor_.emplace(*catalog_, storage_->files());
  revisions_.emplace(*catalog_, storage_->files(), cache_);
  gate_.emplace(std::move(tokens), options_.max_watchers);
  watchers_.emplace(*queue_);
  const StopToken shutdown([this] { return gate_->IsClosed(); });
  feed_.emplace(storage_->connections(), queue_->changes(), shutdown);
  record_threads_.emplace(16);
  const bool judges_alone = is_only_host() && options_.slots > 0;
  job_calls_.emplace(*queue_, *revisions_, languages_, *watchers_, *record_threads_, judges_alone);
  const ServiceParts parts = {.storage = *storage_,
                              .catalog = *catalog_,
                              .editor = *editor_,
                              .revisions = *revisions_,
                              .records = *records_,
                              .uploads = *uploads_,
                              .queue = *queue_,
                              .watchers = *watchers_,
                              .feed = *feed_,
                              .jobs = *job_calls_,
                              .host = *host_,
                              .metrics = metrics_,
                              .log = log_,
                              .shutdown = shutdown,
                              .judges_alone = judges_alone,
                              .max_upload_bytes = options_.max_upload_bytes};
  api_.emplace(parts, *gate_, *record_threads_, options_.max_grading_calls,
               std::bind_front(&Backend::DescribeHost, this));
  return absl::OkStatus();
}

absl::StatusOr<v1::Host> Backend::DescribeHost(const v1::GetHostRequest& request,
                                               const StopToken& stop) {
  const absl::StatusOr<std::vector<v1::Host>> workers = queue_->Workers();
  v1::Host host;
  if (options_.slots == 0) {
    RETURN_IF_ERROR(workers.status());
    host = DescribeServer(sandbox_, languages_, *workers);
  } else {
    ASSIGN_OR_RETURN(host, ExamineHost(sandbox_, *host_, request, stop));
  }
  host.set_slots(options_.slots);
  if (workers.ok()) host.mutable_workers()->Add(workers->begin(), workers->end());
  return host;
}

absl::Status Backend::OpenCatalog() {
  Catalog::Options catalog = options_.catalog;
  catalog.folders.push_back(InstallPrefix() / "libexec/assay/plugins");
  catalog.data_folder = storage_->folder();
  catalog.hide = [this](const Path& path) { sandbox_.Hide(path); };
  PackageOptions packages = options_.packages;
  packages.link_roots.insert(packages.link_roots.end(), catalog.folders.begin(),
                             catalog.folders.end());
  for (const std::vector<Path>& paths :
       {packages.link_roots, options_.secrets, {storage_->folder(), options_.tokens}}) {
    for (const Path& path : paths) sandbox_.Hide(path);
  }
  Loaders loaders;
  loaders.push_back(MakePackageLoader(std::move(packages), *host_));
  loaders.push_back(MakePluginLoader(options_.plugin_limits, sandbox_));
  ASSIGN_OR_RETURN(catalog_,
                   Catalog::Open(std::move(catalog), std::move(loaders), storage_->files()));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> Backend::StartJudging() {
  if (options_.slots == 0) return std::vector<std::string>();
  ASSIGN_OR_RETURN(std::vector<std::string> languages, LanguagesToTake());
  // A command's one job would gain too little for the wait.
  if (!queue_->is_private()) timing_->GuessQuietTimesIfUnknown();
  worker_.emplace(WorkerParts{.queue = *queue_,
                              .catalog = *catalog_,
                              .revisions = *revisions_,
                              .host = *host_,
                              .metrics = metrics_,
                              .log = log_,
                              .is_only_host = is_only_host()},
                  languages, storage_->progress_interval());
  if (!queue_->is_private()) ListAsWorker(languages);
  return languages;
}

void Backend::ListAsWorker(const std::vector<std::string>& languages) {
  worker_listing_ = queue_->ListAsWorker([this, languages] {
    return DescribeWorker(sandbox_, *host_, languages, /*with_guards=*/!is_only_host());
  });
  if (is_only_host()) return;  // GetHost asks its toolchains directly.
  version_finder_ = std::jthread([this, languages](const std::stop_token& ending) {
    const StopToken stop([&] { return ending.stop_requested(); });
    for (const std::string& id : languages) {
      const absl::Status found = toolchains_.Find(id, stop, &Language::Identify).status();
      if (stop.requested()) return;
      if (found.ok()) continue;
      log_.Write(Log::Level::kWarning, "language_failed",
                 {{.key = "error", .value = found.message()}});
    }
    worker_listing_->Renew();
  });
}

absl::StatusOr<std::vector<std::string>> Backend::LanguagesToTake() {
  for (const std::string& id : options_.languages) {
    RETURN_IF_ERROR(languages_.Choose(id, "").status());
    RETURN_IF_ERROR(toolchains_.Find(id, {}).status());
  }
  if (!options_.languages.empty()) return options_.languages;
  if (!is_only_host()) RETURN_IF_ERROR(sandbox_.CheckUsable());
  std::vector<std::string> languages;
  for (const auto& [id, definition] : languages_.by_id()) {
    // The only host takes a missing language too, so that its job fails with the reason.
    if (!definition.data.jury_only() && (is_only_host() || definition.toolchain.ok()))
      languages.push_back(id);
  }
  return languages;
}

void Backend::StartMaintenance() {
  maintenance_.emplace(*storage_, *queue_, metrics_, log_, options_.payload_lifetime);
}

bool Backend::Drain(absl::Time deadline, absl::FunctionRef<bool(absl::Duration)> drain_calls) {
  // The only host has to do the jobs that callers are waiting for, and the rest lose little by
  // starting again. With several hosts, it is the other way round.
  const bool finishes_jobs = worker_ && !is_only_host();
  if (finishes_jobs) worker_->StopClaiming();
  if (!is_healthy()) storage_->PrepareToExit();
  const bool finished = drain_calls(deadline - absl::Now());
  return (!finishes_jobs || worker_->AwaitIdle(deadline)) && finished;
}

absl::StatusOr<std::vector<std::string>> Backend::PinQueuedProblems() {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, queue_->QueuedProblems());
  std::vector<std::string> missing;
  for (const std::string& id : ids) {
    if (id == kDefinitionId || id == kRunId) continue;  // Those are always stored.
    const absl::StatusOr<TaskPtr> task = catalog_->Find(id, {});
    if (task.ok()) RETURN_IF_ERROR(revisions_->Pin(**task, {}));
    if (!task.ok()) missing.push_back(id);
  }
  return missing;
}

Load Backend::MeasureLoad() {
  Load load = {.slots = worker_ ? sandbox_.slots() : 0,
               .busy_slots = sandbox_.busy_slots(),
               .waiting_calls = api_->waiting_grading_calls(),
               .calls_in_progress = gate_->CallsInProgress()};
  if (!is_healthy()) return load;
  const absl::StatusOr<std::vector<JobCount>> counts = queue_->Count();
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

}  // namespace assay
