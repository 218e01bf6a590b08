#include <malloc.h>

#include <csignal>
#include <cstdio>
#include <iterator>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/cli/backend_options.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/session.h"
#include "server/languages/language.h"
#include "server/log/log.h"
#include "server/os/file.h"
#include "server/problems/plugin/limits.h"
#include "server/rpc/server.h"
#include "server/sandbox/run.h"
#include "server/service/backend.h"
#include "server/status/status.h"

namespace assay {
namespace {

class Serve final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("serve", "Run the gRPC server");
    command.option_defaults()->always_capture_default();
    command.add_option("--listen", listen_, "Port 0 picks a free one")->type_name("HOST:PORT");
    const auto add_limit = [&](const char* name, int& value, const char* help) {
      command.add_option(name, value, help)
          ->type_name("N")
          ->check(CLI::Range(1, 1'000'000).description(""));
    };
    add_limit("--queue-limit", waiting_calls_, "Grading calls that may wait");
    add_limit("--program-queue-limit", waiting_programs_, "Programs that may wait");
    add_limit("--cache-mib", cache_mib_, "Disk for compiled programs and packages");
    add_limit("--compile-seconds", compile_seconds_, "CPU time for a compiler");
    add_limit("--compile-memory-mib", compile_mib_, "Memory for a compiler");
    add_limit("--upload-limit-mib", upload_mib_, "The largest upload");
    add_limit("--plugin-seconds", plugin_seconds_, "How long a plugin may take to reply");
    add_limit("--plugin-memory-mib", plugin_mib_, "How much memory a plugin may use");
    add_limit("--plugin-idle-seconds", idle_seconds_, "When to stop an unused plugin");
    add_limit("--drain-seconds", drain_seconds_, "How long calls may go on after SIGTERM");
    command.add_flag("--quiet", quiet_, "Log only warnings and errors");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    if (session.remote() || listen_.empty()) {
      return absl::InvalidArgumentError("give serve its address as --listen HOST:PORT");
    }
    // Threads inherit the mask, so it is set before there are any.
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);

    // Batches free many small objects at once, which glibc's fast bins and trimming make slow.
    mallopt(M_MXFAST, 0);
    mallopt(M_TRIM_THRESHOLD, 8 * kMiB);
    mallopt(M_MMAP_THRESHOLD, 4 * kMiB);

    Log log(quiet_ ? Log::Level::kWarning : Log::Level::kInfo);
    ASSIGN_OR_RETURN(Backend::Options options, BackendOptions(session.options()));
    ApplyLimits(options);
    ASSIGN_OR_RETURN(const std::unique_ptr<Backend> backend, Backend::Open(options, log));
    ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(*backend, log, listen_));
    backend->judge().Start();
    log.Write(Log::Level::kInfo, "listening",
              {{.key = "address", .value = server->address()},
               {.key = "data", .value = options.data_folder.native()},
               {.key = "problems", .value = std::ssize(backend->catalog().Ids())}});
    log.Flush();
    Print("listening on " + server->address() + "\n");
    std::fflush(stdout);

    int signal = 0;
    sigwait(&endings, &signal);
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);  // A second signal ends it at once.
    log.Write(Log::Level::kInfo, "draining", {{.key = "signal", .value = signal}});
    const bool finished = server->Drain(absl::Seconds(drain_seconds_));
    log.Write(finished ? Log::Level::kInfo : Log::Level::kWarning, "stopped",
              {{.key = "calls", .value = finished ? "finished" : "cancelled"}});
    return Exit::kDone;
  }

 private:
  void ApplyLimits(Backend::Options& options) const {
    options.max_waiting_calls = waiting_calls_;
    options.jobs.max_waiting = waiting_programs_;
    options.max_upload_bytes = upload_mib_ * kMiB;
    options.catalog.plugin_limits = {.deadline = absl::Seconds(plugin_seconds_),
                                     .memory_bytes = plugin_mib_ * kMiB};
    options.catalog.idle_time = absl::Seconds(idle_seconds_);
    options.toolchains.cache_bytes = cache_mib_ * kMiB;
    RunLimits& compiling = options.toolchains.compile_limits;
    compiling.cpu_time = absl::Seconds(compile_seconds_);
    compiling.wall_time = 2 * compiling.cpu_time;
    compiling.memory_bytes = compile_mib_ * kMiB;
  }

  const Backend::Options usual_;
  std::string listen_ = "127.0.0.1:50051";
  int waiting_calls_ = usual_.max_waiting_calls;
  int waiting_programs_ = static_cast<int>(usual_.jobs.max_waiting);
  int cache_mib_ = static_cast<int>(usual_.toolchains.cache_bytes / kMiB);
  int compile_seconds_ = static_cast<int>(absl::ToInt64Seconds(kCompileLimits.cpu_time));
  int compile_mib_ = static_cast<int>(kCompileLimits.memory_bytes / kMiB);
  int upload_mib_ = static_cast<int>(usual_.max_upload_bytes / kMiB);
  int plugin_seconds_ = static_cast<int>(absl::ToInt64Seconds(PluginLimits().deadline));
  int plugin_mib_ = static_cast<int>(PluginLimits().memory_bytes / kMiB);
  int idle_seconds_ = static_cast<int>(absl::ToInt64Seconds(usual_.catalog.idle_time));
  int drain_seconds_ = 30;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> ServeCommand() { return std::make_unique<Serve>(); }

}  // namespace assay
