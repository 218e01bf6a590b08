#include "server/cli/daemon.h"

#include <malloc.h>

#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/cli/backend_options.h"
#include "server/cli/print.h"
#include "server/rpc/address.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {

void AddLimitOption(CLI::App& command, const char* name, int& value, const char* help, int least) {
  command.add_option(name, value, help)
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(least, 1'000'000).description(""));
}

void Daemon::Declare(CLI::App& command) {
  command.add_option("--only-languages", languages_, "Take no other jobs; such as c,cpp")
      ->type_name("IDS")
      ->delimiter(',');
  command.add_option("--metrics", metrics_address_, "Serve Prometheus metrics here")
      ->type_name("HOST:PORT");
  command.add_flag("--public-metrics", public_metrics_, "Let that address lie beyond loopback");
  AddLimitOption(command, "--cache-mib", cache_mib_, "Disk for compiled programs and packages");
  AddLimitOption(command, "--compile-seconds", compile_seconds_, "CPU time for a compiler");
  AddLimitOption(command, "--compile-memory-mib", compile_mib_, "Memory for a compiler");
  AddLimitOption(command, "--plugin-seconds", plugin_seconds_,
                 "How long a plugin may take to reply");
  AddLimitOption(command, "--plugin-memory-mib", plugin_mib_, "How much memory a plugin may use");
  AddLimitOption(command, "--plugin-idle-seconds", idle_seconds_, "When to stop an unused plugin");
  AddLimitOption(command, "--lease-seconds", lease_seconds_,
                 "How long a silent judge keeps its jobs");
  AddLimitOption(command, "--database-connections", connections_, "And one more, to listen");
  AddLimitOption(command, "--database-seconds", database_seconds_,
                 "How long the database may be silent");
  AddLimitOption(command, "--drain-seconds", drain_seconds_,
                 "How long work may go on after SIGTERM", 0);
  command.add_flag("--quiet", quiet_, "Log only warnings and errors");
}

absl::StatusOr<Backend::Options> Daemon::Configure(const CommonOptions& common) {
  if (!metrics_address_.empty()) {
    ASSIGN_OR_RETURN(const Address address, Address::Parse(metrics_address_));
    if (!address.IsLoopback() && !public_metrics_) {
      return absl::InvalidArgumentError(
          "anybody can read the metrics; to serve them beyond loopback, add --public-metrics");
    }
  }
  ASSIGN_OR_RETURN(Backend::Options options, BackendOptions(common));
  options.storage.database_connections = connections_;
  options.storage.database_deadline = absl::Seconds(database_seconds_);
  options.queue.lease = absl::Seconds(lease_seconds_);
  options.languages = languages_;
  options.plugin_limits = {.deadline = absl::Seconds(plugin_seconds_),
                           .memory_bytes = plugin_mib_ * kMiB};
  options.catalog.idle_time = absl::Seconds(idle_seconds_);
  options.cache_bytes = cache_mib_ * kMiB;
  RunLimits& compiling = options.compile_limits;
  compiling.cpu_time = absl::Seconds(compile_seconds_);
  compiling.wall_time = 2 * compiling.cpu_time;
  compiling.memory_bytes = compile_mib_ * kMiB;

  // Threads inherit the mask.
  sigemptyset(&endings_);
  sigaddset(&endings_, SIGTERM);
  sigaddset(&endings_, SIGINT);
  pthread_sigmask(SIG_BLOCK, &endings_, nullptr);
  // Batches free many small objects at once, which glibc's fast bins and trimming make slow.
  mallopt(M_MXFAST, 0);
  mallopt(M_TRIM_THRESHOLD, 8 * kMiB);
  mallopt(M_MMAP_THRESHOLD, 4 * kMiB);
  log_.emplace(quiet_ ? Log::Level::kWarning : Log::Level::kInfo);
  return options;
}

absl::Status Daemon::Open(const Backend::Options& options) {
  ASSIGN_OR_RETURN(backend_, Backend::Open(options, *log_));
  backend_->StartMaintenance();
  return absl::OkStatus();
}

absl::Status Daemon::Announce(std::string_view event, const std::vector<std::string>& lines,
                              std::vector<Log::Field> fields) {
  std::string text;
  for (const std::string& line : lines) absl::StrAppend(&text, Printable(line), "\n");
  std::string metrics_url;
  if (!metrics_address_.empty()) {
    ASSIGN_OR_RETURN(metrics_, MetricsEndpoint::Start(metrics_address_, backend_->metrics(),
                                                      [this] { return backend_->MeasureLoad(); }));
    metrics_url = absl::StrCat("http://", Address::Parse(metrics_address_)->host, ":",
                               metrics_->port(), "/metrics");
    absl::StrAppend(&text, "metrics at ", metrics_url, "\n");
  }
  fields.push_back({.key = "data", .value = backend_->storage().place()});
  fields.push_back({.key = "metrics", .value = metrics_url});
  fields.push_back({.key = "version", .value = ASSAY_VERSION});
  log_->Write(Log::Level::kInfo, event, fields);
  log_->Flush();
  Print(text);
  std::fflush(stdout);
  return absl::OkStatus();
}

void Daemon::RunUntilSignalled(absl::FunctionRef<bool(absl::Duration)> drain) {
  int signal = 0;
  sigwait(&endings_, &signal);
  pthread_sigmask(SIG_UNBLOCK, &endings_, nullptr);  // A second signal ends it at once.
  log_->Write(Log::Level::kInfo, "draining", {{.key = "signal", .value = signal}});
  const bool finished = backend_->Drain(absl::Now() + absl::Seconds(drain_seconds_), drain);
  log_->Write(finished ? Log::Level::kInfo : Log::Level::kWarning, "stopped",
              {{.key = "calls", .value = finished ? "finished" : "cancelled"}});
}

}  // namespace assay
