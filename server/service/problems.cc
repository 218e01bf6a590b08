#include "server/service/problems.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "server/grading/grade_outputs.h"
#include "server/grading/verify.h"
#include "server/service/limits.h"
#include "server/wire/error.h"
#include "server/wire/time.h"

namespace assay {

absl::StatusOr<v1::ListProblemsResponse> Problems::List(const v1::ListProblemsRequest& request,
                                                        const StopToken& stop) {
  ASSIGN_OR_RETURN(const v1::ListProblemsRequest paged, WithPageSize(request));
  const std::vector<std::string> ids = catalog_.Ids();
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
      *broken.mutable_error() = ToProto(problem.status());
    }
  }
  if (id != ids.end()) page.set_next_page_token(*std::prev(id));
  return page;
}

absl::StatusOr<v1::Problem> Problems::Get(const v1::GetProblemRequest& request,
                                          const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  return problem->description();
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
  ASSIGN_OR_RETURN(*response.mutable_input(), problem->Generate(request.seed(), size, stop));
  response.set_seed(request.seed());
  response.set_problem_revision(problem->description().revision());
  return response;
}

absl::Status Problems::Verify(const v1::VerifyProblemRequest& request,
                              absl::FunctionRef<void(const v1::Verification&)> report,
                              const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  return assay::Verify(*problem, report, stop);
}

}  // namespace assay
