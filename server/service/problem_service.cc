#include "server/service/problem_service.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/judging/grade_outputs.h"
#include "server/judging/judge_program.h"
#include "server/judging/time_limit.h"
#include "server/service/limits.h"
#include "server/status/status.h"
#include "server/task/jury.h"
#include "server/text/decode.h"
#include "server/wire/error.h"
#include "server/wire/time.h"

namespace assay {

absl::StatusOr<v1::ListProblemsResponse> ProblemService::List(
    const v1::ListProblemsRequest& request, const Call& call) const {
  const StopToken stop = call.stop();
  ASSIGN_OR_RETURN(const v1::ListProblemsRequest paged, WithPageSize(request));
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, parts_.catalog.Ids(stop));
  v1::ListProblemsResponse page;
  auto id = std::ranges::upper_bound(ids, request.page_token());
  for (int room = paged.page_size(); id != ids.end() && room > 0; ++id, --room) {
    absl::StatusOr<v1::Problem> problem = parts_.catalog.Summary(*id, stop);
    RETURN_IF_ERROR(stop.Check());
    if (problem.ok()) {
      *page.add_problems() = *std::move(problem);
    } else {
      parts_.log.Write(Log::Level::kWarning, "broken_problem",
                       {{.key = "problem", .value = *id},
                        {.key = "error", .value = problem.status().message()}});
      v1::ListProblemsResponse::Broken& broken = *page.add_broken();
      broken.set_id(*id);
      *broken.mutable_error() = ToProto(ShownTo(call.caller(), problem.status()));
    }
  }
  if (id != ids.end()) page.set_next_page_token(*std::prev(id));
  return page;
}

absl::StatusOr<v1::Problem> ProblemService::Get(const v1::GetProblemRequest& request,
                                                const Call& call) const {
  const StopToken stop = call.stop();
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), stop));
  v1::Problem description = task->description;
  // A time limit that cannot be derived here is no reason to withhold the rest.
  *description.mutable_limits() = LimitsOf(*task, parts_.host, stop).value_or(description.limits());
  RETURN_IF_ERROR(stop.Check());
  return ShownTo(call.caller(), std::move(description));
}

absl::StatusOr<v1::SolveResponse> ProblemService::Solve(const v1::SolveRequest& request,
                                                        const Call& call) const {
  const StopToken stop = call.stop();
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), stop));
  ASSIGN_OR_RETURN(const ChosenInput input, ChosenInput::Of(request));
  ASSIGN_OR_RETURN(const Case solved, SolveInputs(*task, {&input, 1}, stop).front());
  v1::SolveResponse response;
  ASSIGN_OR_RETURN(*response.mutable_answer(),
                   BlameProblem("the answer", solved.answer.Read(kMaxMessageBytes)));
  if (solved.reference_time) *response.mutable_reference_time() = ToProto(*solved.reference_time);
  response.set_problem_revision(task->revision());
  return response;
}

absl::StatusOr<v1::GenerateResponse> ProblemService::Generate(const v1::GenerateRequest& request,
                                                              const Call& call) const {
  const StopToken stop = call.stop();
  const int size = request.size() == 0 ? kFullSize : request.size();
  if (size < 1 || size > kFullSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("size is ", size, ", expected 1 to ", kFullSize));
  }
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), stop));
  RETURN_IF_ERROR(RequireGenerator(*task));
  v1::GenerateResponse response;
  ASSIGN_OR_RETURN(Generated made,
                   task->jury->Generate({.seed = request.seed(), .size = size}, stop));
  response.set_input(std::move(made.input));
  response.set_seed(request.seed());
  response.set_problem_revision(task->revision());
  return response;
}

absl::StatusOr<v1::Problem> ProblemService::Upload(const std::string& id, Source& zip,
                                                   const StopToken& stop) const {
  const auto check = [&](const Task& task) { return CheckReadyToJudge(task, stop); };
  RETURN_IF_ERROR(parts_.catalog.Upload(id, zip, parts_.max_upload_bytes, check, stop));
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(id, stop));
  return task->description;
}

absl::Status ProblemService::CheckReadyToJudge(const Task& task, const StopToken& stop) const {
  // A worker may have a language that this host lacks.
  const auto needed_for_verdicts = [&](const absl::Status& status) {
    return IsFault(Fault::kHostSetup, status) && !parts_.judges_alone ? absl::OkStatus() : status;
  };
  for (const Code& code : task.programs.Deciding()) {
    RETURN_IF_ERROR(needed_for_verdicts(CompileAll(task, {&code, 1}, parts_.host, stop)));
  }
  for (const Code& code : task.programs.AllButReferences()) {
    const absl::Status compiled = CompileAll(task, {&code, 1}, parts_.host, stop);
    if (!IsFault(Fault::kHostSetup, compiled)) RETURN_IF_ERROR(compiled);
  }
  return needed_for_verdicts(LimitsOf(task, parts_.host, stop).status());
}

absl::StatusOr<v1::AddTestResponse> ProblemService::AddTest(const v1::AddTestRequest& request,
                                                            const Call& call) const {
  const StopToken stop = call.stop();
  const std::string& id = request.problem();
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(id, stop));
  if (task->description.has_scoring()) {
    return absl::FailedPreconditionError(
        id + " gives points, so a test needs a group; add it to the package");
  }
  RETURN_IF_ERROR(RequireValidator(*task));
  ASSIGN_OR_RETURN(const Case test, task->jury->Solve({CleanInput(request.input())}, stop).front());
  ASSIGN_OR_RETURN(const std::string input, test.input.Read(kMaxMessageBytes));
  v1::AddTestResponse response;
  ASSIGN_OR_RETURN(*response.mutable_test(), parts_.catalog.AddTest(id, input));
  ASSIGN_OR_RETURN(const TaskPtr revised, parts_.catalog.Find(id, stop));
  response.set_problem_revision(revised->revision());
  return response;
}

}  // namespace assay
