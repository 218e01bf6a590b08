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
#include "server/http/http_server.h"
#include "server/rpc/server.h"
#include "server/status/status.h"

namespace assay {
namespace {

class Serve final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("serve", "Run the server");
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
    DeclareHttp(command);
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
    RETURN_IF_ERROR(Server::Check(HttpTransport()));

    ASSIGN_OR_RETURN(Backend::Options options, daemon_.Configure(common));
    options.max_grading_calls = waiting_calls_;
    options.queue.max_waiting = waiting_programs_;
    options.max_upload_bytes = upload_mib_ * kMiB;
    options.payload_lifetime = payload_lifetime_;
    options.max_watchers = watchers_;
    options.tokens = tokens_;
    // It has the passwords of the databases that Judge0 used.
    if (!http_.judge0_config.empty()) options.secrets.push_back(http_.judge0_config);
    RETURN_IF_ERROR(daemon_.Open(options));
    Backend& backend = daemon_.backend();
    ASSIGN_OR_RETURN(const std::vector<std::string> problems, backend.catalog().Ids());
    ASSIGN_OR_RETURN(const auto server, Server::Start(backend, daemon_.log(), transport_));
    ASSIGN_OR_RETURN(const std::unique_ptr<HttpServer> http, StartHttp(backend));
    RETURN_IF_ERROR(StartJudging(backend, options));
    const std::string url = http == nullptr ? "" : http->url();
    std::vector<std::string> lines = {"listening on " + server->address()};
    if (http != nullptr) lines.push_back("HTTP at " + url);
    RETURN_IF_ERROR(daemon_.Announce("listening", lines,
                                     {{.key = "address", .value = server->address()},
                                      {.key = "http", .value = url},
                                      {.key = "problems", .value = std::ssize(problems)}}));
    daemon_.RunUntilSignalled([&](absl::Duration patience) { return server->Drain(patience); });
    return Exit::kDone;
  }

 private:
  void DeclareHttp(CLI::App& command) {
    CLI::Option* const http =
        RefuseEmpty(command.add_option("--http", http_.listen,
                                       "Also serve Judge0's routes, /run_code and the API as JSON"))
            ->type_name("HOST:PORT");
    const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
      return command.add_option(name, value, help)->type_name(type)->needs(http);
    };
    add("--allow-origin", http_.origins, "ORIGINS", "Let pages from these call it")->delimiter(',');
    add("--allow-host", http_.hosts, "NAMES", "Answer to these names even without tokens")
        ->delimiter(',');
    add("--callback-host", http_.callback_hosts, "HOSTS", "Let callbacks go to these")
        ->delimiter(',');
    add("--callback-ca", http_.callback_authorities, "FILE", "Who vouches for them")
        ->capture_default_str()
        ->check(CLI::ExistingFile.description(""));
    add("--judge0-config", http_.judge0_config, "FILE", "Take the limits of this judge0.conf");
  }

  // The HTTP address is guarded like the other.
  Server::Options HttpTransport() const {
    Server::Options transport = transport_;
    transport.listen = http_.listen;
    return transport;
  }

  // Null without --http.
  absl::StatusOr<std::unique_ptr<HttpServer>> StartHttp(Backend& backend) {
    if (http_.listen.empty()) return nullptr;
    Server::WarnIfExposed(HttpTransport(), daemon_.log());
    http_.tls = transport_.tls;
    http_.authenticates = transport_.authenticates();
    http_.assay_version = ASSAY_VERSION;
    http_.max_queue_size = waiting_programs_;
    return HttpServer::Start(backend, daemon_.log(), http_);
  }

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
  HttpServer::Options http_;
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
