#ifndef SERVER_CLI_COMMAND_H_
#define SERVER_CLI_COMMAND_H_

#include <CLI/CLI.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "assay/v1/submission.pb.h"
#include "server/cli/options.h"
#include "server/cli/session.h"
#include "server/wire/time.h"

namespace assay {

enum class Exit { kDone = 0, kNotAccepted = 1, kBadUsage = 2, kJudgeFailed = 3 };

// One subcommand. Its members hold its arguments.
class Command {
 public:
  virtual ~Command() = default;

  // Adds the subcommand to the program, and returns it.
  virtual CLI::App& Declare(CLI::App& program) = 0;
  virtual absl::StatusOr<Exit> Run(Session& session) = 0;
};

// Each is defined in its file under commands/.
std::unique_ptr<Command> AddTestCommand();
std::unique_ptr<Command> BackupCommand();
std::unique_ptr<Command> CalibrateCommand();
std::unique_ptr<Command> CancelCommand();
std::unique_ptr<Command> ChangesCommand();
std::unique_ptr<Command> CompareCommand();
std::unique_ptr<Command> CopyCommand();
std::unique_ptr<Command> DeleteCommand();
std::unique_ptr<Command> DeleteProblemCommand();
std::unique_ptr<Command> DoctorCommand();
std::unique_ptr<Command> ExportCommand();
std::unique_ptr<Command> GenerateCommand();
std::unique_ptr<Command> GradeCommand();
std::unique_ptr<Command> HackCommand();
std::unique_ptr<Command> HardenCommand();
std::unique_ptr<Command> JudgeCommand();
std::unique_ptr<Command> LanguagesCommand();
std::unique_ptr<Command> NewCommand();
std::unique_ptr<Command> PackageCommand();
std::unique_ptr<Command> ProblemsCommand();
std::unique_ptr<Command> PruneCommand();
std::unique_ptr<Command> PutProblemCommand();
std::unique_ptr<Command> PutTestCommand();
std::unique_ptr<Command> RejudgeCommand();
std::unique_ptr<Command> RemoveTestCommand();
std::unique_ptr<Command> RunCommand();
std::unique_ptr<Command> ServeCommand();
std::unique_ptr<Command> SetProblemCommand();
std::unique_ptr<Command> SolveCommand();
std::unique_ptr<Command> StressCommand();
std::unique_ptr<Command> SubmissionsCommand();
std::unique_ptr<Command> TestsCommand();
std::unique_ptr<Command> TimingsCommand();
std::unique_ptr<Command> UploadCommand();
std::unique_ptr<Command> VerifyCommand();
std::unique_ptr<Command> WorkerCommand();

// An unset shell variable must not pass for a flag that was left out.
inline CLI::Option* RefuseEmpty(CLI::Option* option) {
  return option->check([](const std::string& value) { return value.empty() ? "it is empty" : ""; });
}

inline void AddProblemArgument(CLI::App& command, std::string& problem) {
  command.add_option("PROBLEM", problem, "An id such as boj-2480, or a path")->required();
}

// CLI11's own parsing would read 010 as octal.
inline void AddSeedOption(CLI::App& command, std::optional<uint64_t>& seed,
                          const std::string& help = "Makes it repeatable; random by default") {
  const auto parse = [&seed](const std::string& text) {
    if (!absl::SimpleAtoi(text, &seed.emplace())) {
      throw CLI::ValidationError("--seed", "expected a whole number from 0 to 2^64 - 1");
    }
  };
  command.add_option_function<std::string>("--seed", parse, help)->type_name("N");
}

// For a request that has a `budget`.
template <typename Request>
void AddSecondsOption(CLI::App& command, Request& request, const std::string& help) {
  const auto set = [&request](double seconds) {
    *request.mutable_budget() = ToProto(absl::Seconds(seconds));
  };
  command.add_option_function<double>("--seconds", set, help)
      ->type_name("N")
      ->check(CLI::Range(0.001, 3600.0).description(""));
}

// For a request that has `contestant`, `request_id` and `labels`.
template <typename Request>
void AddLabelOptions(CLI::App& command, Request& request) {
  command.add_option("--contestant", *request.mutable_contestant(),
                     "A label to find the record by");
  command.add_option("--request-id", *request.mutable_request_id(),
                     "Makes a retry return the first record");
  AddLabelsOption(command, *request.mutable_labels(), "A label of your own, such as contest=7");
}

// A bare id stands for its name.
inline std::string SubmissionArgument(const std::string& argument) {
  return argument.find('/') == std::string::npos ? "submissions/" + argument : argument;
}

inline Exit ExitFor(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_UNSPECIFIED) return Exit::kJudgeFailed;
  return verdict == v1::VERDICT_ACCEPTED ? Exit::kDone : Exit::kNotAccepted;
}

}  // namespace assay

#endif  // SERVER_CLI_COMMAND_H_
