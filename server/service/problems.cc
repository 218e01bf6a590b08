#include "server/service/problems.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/grading/grade_outputs.h"
#include "server/grading/time_limit.h"
#include "server/problems/jury.h"
#include "server/problems/problem.h"
#include "server/service/limits.h"
#include "server/status/status.h"
#include "server/text/decode.h"
#include "server/wire/error.h"
#include "server/wire/time.h"

namespace assay {

absl::StatusOr<v1::ListProblemsResponse> Problems::List(const v1::ListProblemsRequest& request,
                                                        const Caller& caller,
                                                        const StopToken& stop) {
  ASSIGN_OR_RETURN(const v1::ListProblemsRequest paged, WithPageSize(request));
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, catalog_.Ids());
  v1::ListProblemsResponse page;
  auto id = std::ranges::upper_bound(ids, request.page_token());
  for (int room = paged.page_size(); id != ids.end() && room > 0; ++id, --room) {
    absl::StatusOr<v1::Problem> problem = catalog_.Describe(*id, stop);
    RETURN_IF_ERROR(stop.Check());
    if (problem.ok()) {
      problem->clear_summary();
      problem->clear_samples();
      problem->clear_tests();
      *page.add_problems() = *std::move(problem);
    } else {
      v1::ListProblemsResponse::Broken& broken = *page.add_broken();
      broken.set_id(*id);
      *broken.mutable_error() = ToProto(ShownTo(caller, problem.status()));
    }
  }
  if (id != ids.end()) page.set_next_page_token(*std::prev(id));
  return page;
}

absl::StatusOr<v1::Problem> Problems::Get(const v1::GetProblemRequest& request,
                                          const Caller& caller, const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  v1::Problem description = problem->description();
  // A time limit that cannot be derived here is no reason to withhold the rest.
  *description.mutable_limits() =
      LimitsOf(*problem, toolchains_, stop).value_or(description.limits());
  RETURN_IF_ERROR(stop.Check());
  return ShownTo(caller, std::move(description));
}

absl::StatusOr<v1::SolveResponse> Problems::Solve(const v1::SolveRequest& request,
                                                  const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  ASSIGN_OR_RETURN(const ChosenInput input, ChosenInput::Of(request));
  ASSIGN_OR_RETURN(const Case solved, SolveInputs(*problem, {&input, 1}, stop).front());
  v1::SolveResponse response;
  ASSIGN_OR_RETURN(*response.mutable_answer(),
                   JudgeFailure("the answer", solved.answer.Read(kMaxMessageBytes)));
  if (solved.reference_time) *response.mutable_reference_time() = ToProto(*solved.reference_time);
  response.set_problem_revision(problem->description().revision());
  return response;
}

absl::StatusOr<v1::GenerateResponse> Problems::Generate(const v1::GenerateRequest& request,
                                                        const StopToken& stop) {
  const int size = request.size() == 0 ? Problem::kFullSize : request.size();
  if (size < 1 || size > Problem::kFullSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("size is ", size, ", expected 1 to ", Problem::kFullSize));
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  v1::GenerateResponse response;
  ASSIGN_OR_RETURN(Generated made, problem->Generate({.seed = request.seed(), .size = size}, stop));
  response.set_input(std::move(made.input));
  response.set_seed(request.seed());
  response.set_problem_revision(problem->description().revision());
  return response;
}

absl::Status Problems::Verify(const v1::VerifyProblemRequest& request, const Caller& caller,
                              absl::FunctionRef<void(const v1::Verification&)> report,
                              const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  Errand errand;
  *errand.mutable_verify() = request;
  const auto see = [&](const ErrandReply& news) { report(news.verification()); };
  ASSIGN_OR_RETURN(const ErrandReply last,
                   errands_.Send(problem.get(), std::move(errand), caller.name, see, stop));
  see(last);
  return absl::OkStatus();
}

absl::StatusOr<v1::Problem> Problems::Upload(const std::string& id, Source& zip,
                                             const StopToken& stop) {
  RETURN_IF_ERROR(catalog_.Upload(id, zip, max_upload_bytes_, stop));
  return catalog_.Describe(id, stop);
}

absl::StatusOr<v1::AddTestResponse> Problems::AddTest(const v1::AddTestRequest& request,
                                                      const StopToken& stop) {
  const std::string& id = request.problem();
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(id, stop));
  if (problem->description().has_scoring()) {
    return absl::FailedPreconditionError(
        id + " gives points, so a test needs a group; add it to the package");
  }
  RETURN_IF_ERROR(RequireValidator(*problem));
  ASSIGN_OR_RETURN(const Case test, problem->Solve({CleanInput(request.input())}, stop).front());
  ASSIGN_OR_RETURN(const std::string input, test.input.Read(kMaxMessageBytes));
  v1::AddTestResponse response;
  ASSIGN_OR_RETURN(*response.mutable_test(), catalog_.AddTest(id, input));
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> revised, catalog_.Find(id, stop));
  response.set_problem_revision(revised->description().revision());
  return response;
}

}  // namespace assay
