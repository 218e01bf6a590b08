#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "server/cli/backend_options.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/db/copy.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {
namespace {

class Backup final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("backup", "Copy the data folder, even while it is in use");
    command.add_option("FOLDER", folder_, "A new folder, which then serves as --data")->required();
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Storage::Options options, ExistingStorage(session.options()));
    if (options.spans_machines()) {
      return absl::InvalidArgumentError(
          "a PostgreSQL database holds everything; back it up with pg_dump");
    }
    RETURN_IF_ERROR(BackUp(options.folder, folder_));
    Print(session.json()
              ? "{}\n"
              : Printable(absl::StrCat("copied ", options.folder.native(), " to ", folder_)) +
                    "\n");
    return Exit::kDone;
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> BackupCommand() { return std::make_unique<Backup>(); }

}  // namespace assay
