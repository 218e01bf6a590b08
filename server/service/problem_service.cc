#include "server/service/problem_service.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/judging/grade_outputs.h"
#include "server/judging/time_limit.h"
#include "server/service/limits.h"
#include "server/service/tasks.h"
#include "server/status/status.h"
#include "server/task/jury.h"
#include "server/task/subtasks.h"
#include "server/text/escape.h"
#include "server/wire/error.h"
#include "server/wire/time.h"

namespace assay {

absl::StatusOr<v1::ListProblemsResponse> ProblemService::List(
    const v1::ListProblemsRequest& request, const Call& call) const {
  const StopToken stop = call.stop();
  ASSIGN_OR_RETURN(const v1::ListProblemsRequest paged, WithPageSize(request));
  ASSIGN_OR_RETURN(std::vector<std::string> ids, parts_.catalog.Ids(stop));
  if (!call.caller().is_trusted())
    std::erase_if(ids, [&](auto& id) { return parts_.catalog.IsHidden(id); });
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
  ASSIGN_OR_RETURN(const TaskPtr task, FindProblem(parts_, call.caller(), request.problem(), stop));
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

absl::StatusOr<v1::ListTestsResponse> ProblemService::ListTests(const v1::ListTestsRequest& request,
                                                                const Call& call) const {
  const StopToken stop = call.stop();
  ASSIGN_OR_RETURN(const v1::ListTestsRequest paged, WithPageSize(request));
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), stop));
  const int count = task->description.tests_size();
  int index = 0;
  if (std::string_view token = request.page_token();
      !token.empty() && !(absl::ConsumePrefix(&token, task->revision() + ".") &&
                          absl::SimpleAtoi(token, &index) && index >= 0 && index <= count)) {
    return absl::AbortedError("the page token is not from this revision's list; start again");
  }
  const std::vector<std::vector<std::string>> groups = AllGroupsOfTests(*task);
  v1::ListTestsResponse page;
  page.set_problem_revision(task->revision());
  for (; index < count && page.tests_size() < paged.page_size(); ++index) {
    v1::ListTestsResponse::Test& test = *page.add_tests();
    test.set_name(task->description.tests(index));
    test.set_sample(task->tests[index].is_sample);
    if (groups[index].size() == 1) {
      test.set_group(Printable(groups[index].front()));
    } else {
      for (const std::string& name : groups[index]) test.add_subtasks(Printable(name));
    }
    const absl::StatusOr<std::vector<int>> subtasks = SubtasksOf(*task, task->tests[index], stop);
    absl::Status usable = subtasks.status();
    for (const int position : subtasks.value_or(std::vector<int>())) {
      const std::string& name = task->subtasks[position].name;
      if (!name.empty()) test.add_subtasks(name);
    }
    if (task->tests[index].is_added || request.include_sizes()) {
      const absl::StatusOr<Case> data = LoadTestUnlessInvalid(*task, index, stop);
      if (task->tests[index].is_added || !data.ok()) usable = data.status();
      if (data.ok() && request.include_sizes()) {
        test.set_input_bytes(data->input.Size());
        test.set_answer_bytes(data->answer.Size());
      }
    }
    RETURN_IF_ERROR(stop.Check());
    if (!usable.ok()) *test.mutable_error() = ToProto(usable);
  }
  if (index < count) page.set_next_page_token(absl::StrCat(task->revision(), ".", index));
  return page;
}

absl::StatusOr<v1::TestDefinition> ProblemService::GetTest(const v1::GetTestRequest& request,
                                                           const Call& call) const {
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), call.stop()));
  ASSIGN_OR_RETURN(const int index, FindTest(*task, request.test()));
  ASSIGN_OR_RETURN(const Case data, LoadTest(*task, index, call.stop()));
  if (std::max(data.input.Size(), data.answer.Size()) > kMaxMessageBytes) {
    return absl::FailedPreconditionError("test " + request.test() +
                                         " has a file of more than 64 MiB");
  }
  v1::TestDefinition test;
  test.set_name(request.test());
  test.set_sample(task->tests[index].is_sample);
  test.set_group(Printable(GroupsOfTests(*task)[index]));
  ASSIGN_OR_RETURN(*test.mutable_input(),
                   BlameHost("the input", data.input.Read(kMaxMessageBytes)));
  ASSIGN_OR_RETURN(*test.mutable_answer(),
                   BlameHost("the answer", data.answer.Read(kMaxMessageBytes)));
  int64_t room = kMaxMessageBytes;
  for (const auto& [name, file] : data.files) {
    room -= file.Size();
    if (room < 0)
      return absl::FailedPreconditionError("test " + request.test() +
                                           " has more than 64 MiB of other files");
    ASSIGN_OR_RETURN((*test.mutable_files())[name], BlameHost(name, file.Read(kMaxMessageBytes)));
  }
  return test;
}

}  // namespace assay
