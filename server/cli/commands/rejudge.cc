#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/judge_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/session.h"
#include "server/cli/status_area.h"
#include "server/status/status.h"
namespace assay {
namespace {

class Rejudge final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand(
        "rejudge", "Judge a problem's submissions again, and show what changed");
    AddProblemArgument(command, problem_);
    command.add_flag("--all", include_current_, "Also those judged against the current revision");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::RejudgeRequest request;
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    request.set_include_current(include_current_);
    const absl::Status ending = Watch(session, request);
    if (!session.json() && (ending.ok() || count_ > 0)) {
      if (changed_ + failed_ > 0) Print(table_.ToString());
      Print(absl::StrCat(count_ - failed_, " rejudged, ", changed_, " changed, ", failed_,
                         " failed\n"));
    }
    RETURN_IF_ERROR(ending);
    return failed_ == 0 ? Exit::kDone : Exit::kJudgeFailed;
  }

 private:
  absl::Status Watch(Session& session, const v1::RejudgeRequest& request) {
    StatusArea area;
    const auto see = [&](const v1::Rejudgement& news) {
      Count(news);
      session.json() ? PrintJson(news) : area.Show(absl::StrCat(count_, " rejudged\n"));
    };
    return session.Watch<v1::Rejudgement>(request, see).status();
  }

  void Count(const v1::Rejudgement& news) {
    ++count_;
    if (!news.changed() && !news.has_error()) return;
    ++(news.has_error() ? failed_ : changed_);
    table_.Add({news.before().name(), news.before().contestant(), FormatOutcome(news.before()),
                news.has_error() ? "not judged" : FormatOutcome(news.after()),
                news.has_error() ? news.error().message() : news.after().reason()});
  }

  std::string problem_;
  bool include_current_ = false;
  Table table_{{"NAME", "CONTESTANT", "BEFORE", "AFTER", "REASON"}};
  int64_t count_ = 0;
  int64_t changed_ = 0;
  int64_t failed_ = 0;
};

}  // namespace

std::unique_ptr<Command> RejudgeCommand() { return std::make_unique<Rejudge>(); }

}  // namespace assay
