#ifndef SERVER_CLI_DAEMON_H_
#define SERVER_CLI_DAEMON_H_

#include <csignal>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/cli/session.h"
#include "server/log/log.h"
#include "server/metrics/endpoint.h"
#include "server/service/backend.h"

namespace assay {

// What `serve` and `worker` have in common: their flags, their start and their end.
class Daemon {
 public:
  void Declare(CLI::App& command);

  // Call it before there is any other thread.
  absl::StatusOr<Backend::Options> Configure(const CommonOptions& common);
  // Opens the backend, and starts its maintenance.
  absl::Status Open(const Backend::Options& options);
  // Starts the metrics, and says in the log and on stdout that it is ready.
  absl::Status Announce(std::string_view event, const std::vector<std::string>& lines,
                        std::vector<Log::Field> fields);

  // Waits for SIGTERM or SIGINT. Then `drain` and the jobs have until one deadline to finish.
  void RunUntilSignalled(absl::FunctionRef<bool(absl::Duration)> drain);

  Log& log() { return *log_; }
  Backend& backend() { return *backend_; }

 private:
  const Backend::Options usual_;
  int cache_mib_ = static_cast<int>(usual_.cache_bytes / kMiB);
  int compile_seconds_ = static_cast<int>(absl::ToInt64Seconds(kCompileLimits.cpu_time));
  int compile_mib_ = static_cast<int>(kCompileLimits.memory_bytes / kMiB);
  int plugin_seconds_ = static_cast<int>(absl::ToInt64Seconds(PluginLimits().deadline));
  int plugin_mib_ = static_cast<int>(PluginLimits().memory_bytes / kMiB);
  int idle_seconds_ = static_cast<int>(absl::ToInt64Seconds(usual_.catalog.idle_time));
  int lease_seconds_ = static_cast<int>(absl::ToInt64Seconds(usual_.queue.lease));
  int connections_ = usual_.storage.database_connections;
  int database_seconds_ = static_cast<int>(absl::ToInt64Seconds(usual_.storage.database_deadline));
  int drain_seconds_ = 30;
  std::vector<std::string> languages_;
  std::string metrics_address_;
  bool public_metrics_ = false;
  bool quiet_ = false;

  sigset_t endings_{};
  std::optional<Log> log_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<MetricsEndpoint> metrics_;
};

// For a whole number from `least` to a million.
void AddLimitOption(CLI::App& command, const char* name, int& value, const char* help,
                    int least = 1);

}  // namespace assay

#endif  // SERVER_CLI_DAEMON_H_
