#include <malloc.h>

#include <csignal>
#include <string>

#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/log/log.h"
#include "server/rpc/server.h"
#include "server/service/backend.h"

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
    add_limit("--queue-limit", options_.max_waiting_calls, "Grading calls that may wait");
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
    ASSIGN_OR_RETURN(options_.data_folder, session.DataFolder());
    options_.max_upload_bytes = upload_mib_ * kMiB;
    options_.catalog = {.folders = session.ProblemFolders(),
                        .plugin_limits = {.deadline = absl::Seconds(plugin_seconds_),
                                          .memory_bytes = plugin_mib_ * kMiB},
                        .idle_time = absl::Seconds(idle_seconds_)};
    ASSIGN_OR_RETURN(const std::unique_ptr<Backend> backend, Backend::Open(options_));
    ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(*backend, log, listen_));
    log.Write(Log::Level::kInfo, "listening",
              {{.key = "address", .value = server->address()},
               {.key = "data", .value = options_.data_folder.native()},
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
  Backend::Options options_;
  std::string listen_ = "127.0.0.1:50051";
  int upload_mib_ = static_cast<int>(options_.max_upload_bytes / kMiB);
  int plugin_seconds_ = static_cast<int>(absl::ToInt64Seconds(PluginLimits().deadline));
  int plugin_mib_ = static_cast<int>(PluginLimits().memory_bytes / kMiB);
  int idle_seconds_ = static_cast<int>(absl::ToInt64Seconds(options_.catalog.idle_time));
  int drain_seconds_ = 30;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> ServeCommand() { return std::make_unique<Serve>(); }

}  // namespace assay
