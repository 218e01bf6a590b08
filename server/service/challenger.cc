#include "server/service/challenger.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/grader_service.pb.h"
#include "server/grading/grade_outputs.h"
#include "server/grading/judge_program.h"
#include "server/service/limits.h"
#include "server/status/status.h"
#include "server/store/rows.h"
#include "server/stress/stress.h"
#include "server/text/content.h"
#include "server/wire/error.h"
namespace assay {
namespace {

absl::StatusOr<v1::Submission> GradeAgain(Problem& problem, const Uploads& uploads,
                                          const v1::Payload::Output& work, const StopToken& stop) {
  OutputJob job = {.output = Content::Borrow(work.output()),
                   .comparison = work.has_comparison() ? &work.comparison() : nullptr};
  ASSIGN_OR_RETURN(job.input, ChosenInput::Of(work));
  if (work.has_output_upload()) {
    ASSIGN_OR_RETURN(job.output, uploads.Find(work.output_upload()));
  }
  return std::move(GradeOutputs(problem, {&job, 1}, stop).front());
}

bool IsDue(const v1::Submission& record, const Problem& problem,
           const v1::RejudgeRequest& request) {
  if (record.state() == v1::Submission::STATE_FAILED) return true;
  return record.state() == v1::Submission::STATE_DONE && !record.has_stress() &&
         (request.include_current() ||
          record.problem_revision() != problem.description().revision());
}

}  // namespace

Challenger::Challenger(Catalog& catalog, Toolchains& toolchains, Store& store,
                       const Uploads& uploads)
    : catalog_(catalog),
      toolchains_(toolchains),
      store_(store),
      uploads_(uploads),
      turns_(std::max(1, toolchains.slots()), [] { return std::make_unique<std::monostate>(); }) {}

absl::Status Challenger::Stress(const v1::StressRequest& request,
                                absl::FunctionRef<void(const v1::StressEvent&)> send,
                                const StopToken& stop) {
  RETURN_IF_ERROR(CheckLabel("contestant", request.contestant()));
  const absl::Cleanup leave = [this] { --stress_runs_; };
  if (++stress_runs_ > kMaxStressRuns) {
    return absl::ResourceExhaustedError(
        absl::StrCat(kMaxStressRuns, " stress runs are in progress; try again later"));
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  v1::StressEvent event;
  const auto report = [&](const v1::StressEvent::Progress& progress) {
    *event.mutable_progress() = progress;
    send(event);
  };
  v1::Payload payload;
  *payload.mutable_source()->mutable_program() = request.program();
  NewRecord record = {.payload = payload.SerializeAsString()};
  ASSIGN_OR_RETURN(record.submission,
                   assay::Stress(*problem, toolchains_, turns_, request, report, stop));
  record.submission.set_contestant(request.contestant());
  ASSIGN_OR_RETURN(*event.mutable_submission(), store_.Insert({std::move(record)}).front());
  send(event);
  return absl::OkStatus();
}

absl::StatusOr<v1::HackResponse> Challenger::Hack(const v1::HackRequest& request,
                                                  const StopToken& stop) {
  ASSIGN_OR_RETURN(const v1::Submission target,
                   store_.Get(request.submission(), v1::SUBMISSION_VIEW_FULL));
  if (!target.payload().has_source()) {
    return absl::FailedPreconditionError(target.name() + " is an output, not a program");
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(target.problem(), stop));
  return assay::Hack(*problem, toolchains_, turns_, WorkOf(target).program(), request.input(),
                     stop);
}

absl::Status Challenger::Rejudge(const v1::RejudgeRequest& request,
                                 absl::FunctionRef<void(const v1::Rejudgement&)> send,
                                 const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  v1::ListSubmissionsRequest listing;
  listing.set_problem(request.problem());
  listing.set_page_size(100);
  do {
    ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page, store_.List(listing));
    for (const v1::Submission& before : page.submissions()) {
      if (!IsDue(before, *problem, request)) continue;
      const absl::StatusOr<v1::Submission> after = JudgeAgain(*problem, before.name(), stop);
      v1::Rejudgement news;
      *news.mutable_before() = before;
      if (after.ok()) {
        *news.mutable_after() = Summary(*after);
        news.set_changed(after->verdict() != before.verdict() || after->score() != before.score());
      } else {
        *news.mutable_error() = ToProto(after.status());
      }
      RETURN_IF_ERROR(stop.Check());
      send(news);
    }
    listing.set_page_token(page.next_page_token());
  } while (!listing.page_token().empty());
  return absl::OkStatus();
}

absl::StatusOr<v1::Submission> Challenger::JudgeAgain(Problem& problem, std::string_view name,
                                                      const StopToken& stop) {
  ASSIGN_OR_RETURN(const v1::Submission record, store_.Get(name, v1::SUBMISSION_VIEW_FULL));
  ASSIGN_OR_RETURN(v1::Submission result,
                   record.payload().has_source()
                       ? JudgeProgram(problem, toolchains_, WorkOf(record), {}, stop)
                       : GradeAgain(problem, uploads_, record.payload().output(), stop));
  return store_.Replace(name, std::move(result));
}

}  // namespace assay
