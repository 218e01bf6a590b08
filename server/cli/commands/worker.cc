#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "server/cli/command.h"
#include "server/cli/daemon.h"
#include "server/status/status.h"

namespace assay {
namespace {

class RunWorker final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("worker", "Judge the programs in a PostgreSQL database's queue");
    daemon_.Declare(command);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Backend::Options options, daemon_.Configure(session.options()));
    if (session.remote() || !options.storage.spans_machines()) {
      return absl::InvalidArgumentError(
          "a worker gets its work from the servers' database; give --database URL");
    }
    if (options.slots == 0) return absl::InvalidArgumentError("a worker needs a slot");
    RETURN_IF_ERROR(daemon_.Open(options));
    ASSIGN_OR_RETURN(const std::vector<std::string> offered, daemon_.backend().StartJudging());
    if (offered.empty()) {
      return absl::FailedPreconditionError("no language works on this host; see assay doctor");
    }
    const std::string languages = absl::StrJoin(offered, ", ");
    RETURN_IF_ERROR(daemon_.Announce(
        "working",
        {absl::StrCat("judging ", languages, " for ", daemon_.backend().storage().place())},
        {{.key = "languages", .value = languages}, {.key = "slots", .value = options.slots}}));
    daemon_.RunUntilSignalled([](absl::Duration) { return true; });
    return Exit::kDone;
  }

 private:
  Daemon daemon_;
};

}  // namespace

std::unique_ptr<Command> WorkerCommand() { return std::make_unique<RunWorker>(); }

}  // namespace assay
