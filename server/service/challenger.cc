#include "server/service/challenger.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "assay/v1/grader_service.pb.h"
#include "server/grading/grade_outputs.h"
#include "server/grading/judge_program.h"
#include "server/os/parallel.h"
#include "server/service/limits.h"
#include "server/status/status.h"
#include "server/store/rows.h"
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

v1::Rejudgement Compared(const v1::Submission& before,
                         const absl::StatusOr<v1::Submission>& after) {
  v1::Rejudgement news;
  *news.mutable_before() = before;
  if (after.ok()) {
    *news.mutable_after() = Summary(*after);
    news.set_changed(after->verdict() != before.verdict() || after->score() != before.score());
  } else {
    *news.mutable_error() = ToProto(after.status());
  }
  return news;
}

}  // namespace

absl::Status Challenger::Stress(const v1::StressRequest& request, const Caller& caller,
                                absl::FunctionRef<void(const v1::StressEvent&)> send,
                                const StopToken& stop) {
  RETURN_IF_ERROR(CheckLabel("contestant", request.contestant()));
  const absl::Cleanup leave = [this] { --stress_runs_; };
  if (++stress_runs_ > kMaxStressRuns) {
    return absl::ResourceExhaustedError(
        absl::StrCat(kMaxStressRuns, " stress runs are in progress; try again later"));
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));

  Errand errand;
  *errand.mutable_stress() = request;
  v1::StressEvent event;
  const auto report = [&](const ErrandReply& news) {
    *event.mutable_progress() = news.progress();
    send(event);
  };
  ASSIGN_OR_RETURN(const ErrandReply reply,
                   errands_.Send(problem.get(), std::move(errand),
                                 ShareOf(caller.name, request.contestant()), report, stop));

  v1::Payload payload;
  *payload.mutable_source()->mutable_program() = request.program();
  NewRecord record = {.submission = reply.submission(), .payload = payload.SerializeAsString()};
  record.submission.set_caller(caller.name);
  record.submission.set_contestant(request.contestant());
  ASSIGN_OR_RETURN(*event.mutable_submission(), store_.Insert({std::move(record)}).front());
  metrics_.CountVerdict(event.submission());
  send(event);
  return absl::OkStatus();
}

absl::StatusOr<v1::HackResponse> Challenger::Hack(const v1::HackRequest& request,
                                                  const Caller& caller, const StopToken& stop) {
  ASSIGN_OR_RETURN(const v1::Submission target, GetWithPayload(request.submission()));
  if (!target.payload().has_source()) {
    return absl::FailedPreconditionError(target.name() + " is an output, not a program");
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(target.problem(), stop));
  Errand errand;
  *errand.mutable_hack()->mutable_program() = WorkOf(target).program();
  errand.mutable_hack()->set_input(request.input());
  ASSIGN_OR_RETURN(const ErrandReply reply,
                   errands_.Send(problem.get(), std::move(errand), caller.name, stop));
  return reply.hack();
}

absl::Status Challenger::Rejudge(const v1::RejudgeRequest& request, const Caller& caller,
                                 absl::FunctionRef<void(const v1::Rejudgement&)> send,
                                 const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Problem> problem, catalog_.Find(request.problem(), stop));
  absl::Mutex sending;
  const auto rejudge = [&](const v1::Submission& before) {
    if (!IsDue(before, *problem, request)) return absl::OkStatus();
    const v1::Rejudgement news =
        Compared(before, JudgeAgain(*problem, before.name(), caller, stop));
    RETURN_IF_ERROR(stop.Check());
    const absl::MutexLock lock(sending);
    send(news);
    return absl::OkStatus();
  };
  // Outside the queue, it is by going one at a time that it leaves the slots to live submissions.
  const int threads = errands_.uses_queue() ? kMaxRejudgesAtOnce : 1;
  v1::ListSubmissionsRequest listing;
  listing.set_problem(request.problem());
  listing.set_page_size(1000);
  do {
    ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page, store_.List(listing));
    RETURN_IF_ERROR(ForEachInParallel(page.submissions_size(), threads,
                                      [&](int64_t i) { return rejudge(page.submissions(i)); }));
    listing.set_page_token(page.next_page_token());
  } while (!listing.page_token().empty());
  return absl::OkStatus();
}

absl::StatusOr<v1::Submission> Challenger::GetWithPayload(std::string_view name) {
  ASSIGN_OR_RETURN(v1::Submission record, store_.Get(name, v1::SUBMISSION_VIEW_FULL));
  if (!record.payload_pruned()) return record;
  return absl::FailedPreconditionError("the payload of " + record.name() +
                                       " was deleted for its age");
}

absl::StatusOr<v1::Submission> Challenger::JudgeAgain(Problem& problem, std::string_view name,
                                                      const Caller& caller, const StopToken& stop) {
  ASSIGN_OR_RETURN(const v1::Submission record, GetWithPayload(name));
  if (!record.payload().has_source()) {
    const absl::MutexLock lock(regrading_);
    ASSIGN_OR_RETURN(v1::Submission result,
                     GradeAgain(problem, uploads_, record.payload().output(), stop));
    return Replace(problem, name, std::move(result), stop);
  }
  Errand errand;
  *errand.mutable_rejudge() = WorkOf(record);
  ASSIGN_OR_RETURN(const ErrandReply reply,
                   errands_.Send(&problem, std::move(errand), caller.name, stop));
  return Replace(problem, name, reply.submission(), stop);
}

absl::StatusOr<v1::Submission> Challenger::Replace(const Problem& problem, std::string_view name,
                                                   v1::Submission result, const StopToken& stop) {
  // Or else it could undo a rejudge against the newer revision.
  ASSIGN_OR_RETURN(const auto current, catalog_.Find(problem.description().id(), stop));
  if (current->description().revision() != problem.description().revision()) {
    return absl::AbortedError("the problem has changed meanwhile; rejudge again");
  }
  return store_.Replace(name, std::move(result));
}

}  // namespace assay
