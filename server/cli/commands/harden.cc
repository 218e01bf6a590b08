#include <memory>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/cli/print_hardening.h"
#include "server/cli/solutions_option.h"
#include "server/cli/status_area.h"

namespace assay {

namespace {

class HardenProblem final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("harden", "Find the tests that a problem lacks");
    AddProblemArgument(command, problem_);
    solutions_.Declare(command);
    AddSecondsOption(command, request_, "How long to search; 60 by default");
    command.add_flag_callback(
        "--apply", [this] { request_.set_apply(true); }, "Add the tests, in one revision");
    RefuseEmpty(
        command.add_option("--out", folder_, "Write their inputs into this new or empty folder"))
        ->type_name("DIR");
    AddSeedOption(command, seed_, "The first seed; random by default");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(RequireEmptyFolder(folder_));
    ASSIGN_OR_RETURN(*request_.mutable_solutions(), solutions_.ReadAll());
    ASSIGN_OR_RETURN(*request_.mutable_problem(), session.ProblemId(problem_));
    if (seed_) request_.set_seed(*seed_);
    v1::Hardening report;
    absl::Status ending = Watch(session, report);
    if (report.phase() != v1::Hardening::PHASE_DONE)
      return ending.ok() ? absl::InternalError("the server sent no report") : ending;
    session.json() ? PrintJson(report) : PrintHardening(report, problem_);
    if (const absl::Status saved = Save(report); !saved.ok())
      ending.Update(absl::InvalidArgumentError(saved.message()));
    RETURN_IF_ERROR(ending);
    const bool lacks_tests = !report.tests().empty() && report.new_revision().empty();
    return lacks_tests || report.suspects_reference() || !report.disputes().empty()
               ? Exit::kNotAccepted
               : Exit::kDone;
  }

 private:
  absl::Status Watch(Session& session, v1::Hardening& last) const {
    StatusArea area;
    return session
        .Watch<v1::Hardening>(
            request_, [&](const v1::Hardening& news) { area.Show(FormatProgress(last = news)); })
        .status();
  }

  absl::Status Save(const v1::Hardening& report) const {
    if (folder_.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(MakeFolder(folder_));
    for (int i = 0; i < report.tests_size(); ++i)
      RETURN_IF_ERROR(
          WriteFile(folder_ / absl::StrFormat("%02d.in", i + 1), report.tests(i).input()));
    for (int i = 0; i < report.disputes_size(); ++i)
      RETURN_IF_ERROR(WriteFile(folder_ / absl::StrCat("in-doubt-", i + 1, ".txt"),
                                report.disputes(i).input()));
    return absl::OkStatus();
  }

  v1::HardenProblemRequest request_;
  std::string problem_;
  SolutionsOption solutions_;
  Path folder_;
  std::optional<uint64_t> seed_;
};

}  // namespace

std::unique_ptr<Command> HardenCommand() { return std::make_unique<HardenProblem>(); }

}  // namespace assay
