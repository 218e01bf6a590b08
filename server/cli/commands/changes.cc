#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/record_filter.h"
#include "server/text/escape.h"

namespace assay {
namespace {

void PrintChange(const v1::Change& change) {
  if (change.kind() == v1::Change::KIND_CHECKPOINT) return;
  const v1::Submission& record = change.submission();
  std::vector<std::string> parts = {change.cursor(),
                                    EnumWords(v1::Change::Kind_Name(change.kind())), record.name(),
                                    record.problem(), record.contestant()};
  if (change.kind() == v1::Change::KIND_FINISHED || change.has_previous())
    parts.push_back(FormatOutcome(record));
  if (change.has_previous()) parts.push_back("was " + FormatOutcome(change.previous()));
  parts.push_back(change.error().message());
  std::erase(parts, "");
  Print(Printable(absl::StrJoin(parts, "  ")) + "\n");
}

class Changes final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("changes", "Print what has happened to the records, in order");
    CLI::Option* const after =
        RefuseEmpty(command.add_option("--after", cursor_, "Go on from an earlier line"))
            ->type_name("CURSOR");
    command.add_flag("--from-now", starts_now_, "Leave out what has happened already")
        ->excludes(after);
    command.add_flag("--follow", follows_, "Wait for more, until interrupted");
    filter_.Declare(command);
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::WatchChangesRequest request;
    ASSIGN_OR_RETURN(*request.mutable_filter(), filter_.Filter(session));
    starts_now_ ? request.set_from_now(true) : request.set_cursor(cursor_);
    request.set_until_now(!follows_);
    const auto see = [&](const v1::Change& change) {
      session.json() ? PrintJsonLine(change) : PrintChange(change);
      // SIGPIPE is ignored, and nothing else would end a stream that nobody reads.
      if (follows_ && std::fflush(stdout) != 0) std::raise(SIGTERM);
    };
    RETURN_IF_ERROR(session.Watch<v1::Change>(request, see).status());
    return Exit::kDone;
  }

 private:
  RecordFilter filter_;
  std::string cursor_;
  bool starts_now_ = false;
  bool follows_ = false;
};

}  // namespace

std::unique_ptr<Command> ChangesCommand() { return std::make_unique<Changes>(); }

}  // namespace assay
