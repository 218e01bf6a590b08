#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/print_submission.h"
#include "server/cli/program_argument.h"
#include "server/cli/session.h"
#include "server/cli/status_area.h"
#include "server/os/file.h"
#include "server/status/status.h"
#include "server/wire/time.h"
namespace assay {
namespace {

std::string Describe(const v1::StressEvent::Progress& progress) {
  if (progress.phase() == v1::StressEvent::Progress::PHASE_SEARCHING) {
    return absl::StrCat("searching: ", progress.input_count(), " inputs\n");
  }
  if (progress.phase() == v1::StressEvent::Progress::PHASE_SHRINKING) {
    return absl::StrCat("shrinking: ", progress.smallest_bytes(), " bytes\n");
  }
  return "compiling\n";
}

class StressSource final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("stress", "Find a small input that a program fails on");
    AddProblemArgument(command, problem_);
    source_.Declare(command);
    AddSecondsOption(command, request_, "How long to search; 10 by default");
    command.add_option("--save", save_, "Write the failing input here")->type_name("FILE");
    AddSeedOption(command, seed_);
    command.add_option("--contestant", *request_.mutable_contestant(),
                       "A label to find the record by");
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(*request_.mutable_program(), source_.Read());
    RETURN_IF_ERROR(CheckSaving());
    ASSIGN_OR_RETURN(*request_.mutable_problem(), session.ProblemId(problem_));
    if (seed_) request_.set_seed(*seed_);
    ASSIGN_OR_RETURN(const v1::StressEvent last, Watch(session));
    const v1::Submission& record = last.submission();
    session.json() ? PrintJson(record) : PrintSubmission(record);
    if (!save_.empty() && record.stress().has_counterexample()) {
      const absl::Status saved = WriteFile(save_, record.stress().counterexample().input());
      if (!saved.ok()) return absl::InvalidArgumentError(saved.message());
    }
    return record.verdict() == v1::VERDICT_NO_FAILURE_FOUND ? Exit::kDone : Exit::kNotAccepted;
  }

 private:
  absl::Status CheckSaving() const {
    std::error_code ignored;
    if (std::filesystem::equivalent(save_, source_.file(), ignored)) {
      return absl::InvalidArgumentError("--save would overwrite the source");
    }
    const Path folder = Path(save_).parent_path();
    if (folder.empty() || IsFolder(folder)) return absl::OkStatus();
    return absl::InvalidArgumentError("--save: there is no folder " + folder.native());
  }

  absl::StatusOr<v1::StressEvent> Watch(Session& session) const {
    StatusArea area;
    return session.Watch<v1::StressEvent>(
        request_, [&](const auto& event) { area.Show(Describe(event.progress())); });
  }

  v1::StressRequest request_;
  std::string problem_;
  ProgramArgument source_;
  std::optional<uint64_t> seed_;
  std::string save_;
};

}  // namespace

std::unique_ptr<Command> StressCommand() { return std::make_unique<StressSource>(); }

}  // namespace assay
