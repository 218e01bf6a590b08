#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/cli/command.h"
#include "server/cli/daemon.h"
#include "server/cli/keep_days.h"
#include "server/rpc/server.h"
#include "server/status/status.h"

namespace assay {
namespace {

class Serve final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("serve", "Run the gRPC server");
    command.add_option("--listen", transport_.listen, "Port 0 picks a free one")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    RefuseEmpty(command.add_option("--tokens", tokens_, "Require a token from this list"))
        ->type_name("FILE");
    command.add_flag("--allow-unauthenticated", transport_.allow_unauthenticated,
                     "Listen beyond loopback even where anybody may call");
    AddKeepDaysOption(command, payload_lifetime_);
    AddLimitOption(command, "--queue-limit", waiting_calls_, "Grading calls that may wait");
    AddLimitOption(command, "--program-queue-limit", waiting_programs_, "Programs that may wait");
    AddLimitOption(command, "--watcher-limit", watchers_, "Calls that may wait for submissions");
    AddLimitOption(command, "--upload-limit-mib", upload_mib_, "The largest upload");
    daemon_.Declare(command);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    const CommonOptions& common = session.options();
    if (session.remote() || transport_.listen.empty()) {
      return absl::InvalidArgumentError("give serve its address as --listen HOST:PORT");
    }
    if (!common.token_file.empty()) {
      return absl::InvalidArgumentError("--token-file is for callers; serve takes --tokens FILE");
    }
    ASSIGN_OR_RETURN(transport_.tls, Tls::Read(common.tls));
    transport_.has_tokens = !tokens_.empty();
    RETURN_IF_ERROR(Server::Check(transport_));

    ASSIGN_OR_RETURN(Backend::Options options, daemon_.Configure(common));
    options.max_grading_calls = waiting_calls_;
    options.queue.max_waiting = waiting_programs_;
    options.max_upload_bytes = upload_mib_ * kMiB;
    options.payload_lifetime = payload_lifetime_;
    options.max_watchers = watchers_;
    options.tokens = tokens_;
    RETURN_IF_ERROR(daemon_.Open(options));
    Backend& backend = daemon_.backend();
    ASSIGN_OR_RETURN(const std::vector<std::string> problems, backend.catalog().Ids());
    ASSIGN_OR_RETURN(const auto server, Server::Start(backend, daemon_.log(), transport_));
    RETURN_IF_ERROR(StartJudging(backend, options));
    RETURN_IF_ERROR(daemon_.Announce("listening", "listening on " + server->address(),
                                     {{.key = "address", .value = server->address()},
                                      {.key = "problems", .value = std::ssize(problems)}}));
    daemon_.RunUntilSignalled([&](absl::Duration patience) { return server->Drain(patience); });
    return Exit::kDone;
  }

 private:
  // A server that cannot judge is still of use, unless it was told to.
  absl::Status StartJudging(Backend& backend, const Backend::Options& options) {
    absl::Status started = backend.StartJudging().status();
    if (started.ok() || !options.languages.empty()) return started;
    daemon_.log().Write(Log::Level::kWarning, "not_judging",
                        {{.key = "error", .value = started.message()}});
    return absl::OkStatus();
  }

  Daemon daemon_;
  Server::Options transport_ = {.listen = "127.0.0.1:50051"};
  Path tokens_;
  std::optional<absl::Duration> payload_lifetime_;
  int watchers_ = Backend::Options().max_watchers;
  int waiting_calls_ = Backend::Options().max_grading_calls;
  int waiting_programs_ = static_cast<int>(JobQueue::Options().max_waiting);
  int upload_mib_ = static_cast<int>(Backend::Options().max_upload_bytes / kMiB);
};

}  // namespace

std::unique_ptr<Command> ServeCommand() { return std::make_unique<Serve>(); }

}  // namespace assay
