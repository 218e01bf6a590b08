#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"

namespace assay {
namespace {

class Generate final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command = *program.add_subcommand("generate", "Print a valid input");
    AddProblemArgument(command, problem_);
    AddSeedOption(command, seed_);
    command.add_option("--size", size_, "1 for the smallest inputs; 100, the default, for any")
        ->type_name("N")
        ->check(CLI::Range(1, 100).description(""));
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::GenerateRequest request;
    ASSIGN_OR_RETURN(*request.mutable_problem(), session.ProblemId(problem_));
    request.set_seed(seed_.value_or(std::random_device()()));
    request.set_size(size_);
    ASSIGN_OR_RETURN(const auto response, session.Call<v1::GenerateResponse>(request));
    if (!seed_) Remark(absl::StrCat("seed ", request.seed()));
    session.json() ? PrintJson(response) : Print(response.input());
    return Exit::kDone;
  }

 private:
  std::string problem_;
  std::optional<uint64_t> seed_;
  int size_ = 0;
};

}  // namespace

std::unique_ptr<Command> GenerateCommand() { return std::make_unique<Generate>(); }

}  // namespace assay
