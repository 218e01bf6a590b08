#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/judge_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/definition_argument.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/record_filter.h"
#include "server/cli/session.h"
#include "server/cli/status_area.h"
#include "server/status/status.h"
namespace assay {
namespace {

class Rejudge final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("rejudge", "Judge submissions again, and show what changed");
    command.add_option("PROBLEM", targets_, "An id or a path; or names, such as submissions/7");
    // An unset shell variable must not widen the choice.
    for (CLI::Option* option : filter_.Declare(command)) RefuseEmpty(option);
    RefuseEmpty(command.add_option("--definition", definition_,
                                   "A new one in JSON, for those that were sent with one"))
        ->type_name("FILE");
    command.add_flag("--dry-run", is_dry_run_, "Only list those that would be judged");
    command.add_flag("--detach", detaches_,
                     "End once they are queued; needs a server or a database");
    command.add_flag("--all", include_current_, "Also those judged against the current revision");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const v1::RejudgeRequest request, Request(session));
    const absl::Status ending = Watch(session, request);
    if (!session.json() && (ending.ok() || count_ > 0)) {
      if (changed_ + failed_ > 0 || (is_dry_run_ && unjudged_ > 0)) Print(table_.ToString());
      Print(Totals() + "\n");
    }
    RETURN_IF_ERROR(ending);
    return failed_ == 0 ? Exit::kDone : Exit::kJudgeFailed;
  }

 private:
  absl::StatusOr<v1::RejudgeRequest> Request(Session& session) const {
    v1::RejudgeRequest request;
    for (const std::string& target : targets_) {
      if (target.starts_with("submissions/")) {
        request.add_names(target);
      } else if (targets_.size() == 1 && !target.empty()) {
        ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(target));
      } else {
        return absl::InvalidArgumentError("give one problem, or names such as submissions/7");
      }
    }
    ASSIGN_OR_RETURN(*request.mutable_filter(), filter_.Filter(session));
    if (IsFolderOrZip(definition_)) {
      return absl::InvalidArgumentError(
          "plain tests have no limits, checker or groups; give the whole definition as JSON");
    }
    if (!definition_.empty()) {
      ASSIGN_OR_RETURN(*request.mutable_definition(), ReadDefinitionArgument(session, definition_));
    }
    request.set_include_current(include_current_);
    request.set_dry_run(is_dry_run_);
    request.set_detach(detaches_);
    return request;
  }

  std::string Totals() const {
    if (is_dry_run_) return absl::StrCat(unjudged_, " would be rejudged, ", failed_, " cannot be");
    return absl::StrCat(count_ - failed_ - unjudged_, " rejudged, ", changed_, " changed, ",
                        failed_, " failed",
                        unjudged_ > 0 ? absl::StrCat(", ", unjudged_, " queued") : "");
  }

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
    if (!news.has_after() && !news.has_error()) {
      ++unjudged_;
      if (is_dry_run_)
        table_.Add(
            {news.before().name(), news.before().contestant(), FormatOutcome(news.before())});
    }
    if (!news.changed() && !news.has_error()) return;
    ++(news.has_error() ? failed_ : changed_);
    table_.Add({news.before().name(), news.before().contestant(), FormatOutcome(news.before()),
                news.has_error() ? "not judged" : FormatOutcome(news.after()),
                news.has_error() ? news.error().message() : news.after().reason()});
  }

  std::vector<std::string> targets_;
  RecordFilter filter_;
  std::string definition_;
  bool is_dry_run_ = false;
  bool detaches_ = false;
  bool include_current_ = false;
  Table table_{{"NAME", "CONTESTANT", "BEFORE", "AFTER", "REASON"}};
  int64_t count_ = 0;
  int64_t changed_ = 0;
  int64_t failed_ = 0;
  int64_t unjudged_ = 0;
};

}  // namespace

std::unique_ptr<Command> RejudgeCommand() { return std::make_unique<Rejudge>(); }

}  // namespace assay
