#include "server/worker/do_job.h"

#include "server/analysis/stress.h"
#include "server/analysis/verify.h"
#include "server/harden/harden.h"
#include "server/judging/judge_program.h"
#include "server/judging/recorded_run.h"
#include "server/judging/run_program.h"
#include "server/judging/run_tests.h"

namespace assay {

absl::StatusOr<JobReply> DoJob(const Task& task, const JobRequest& request, const HostTools& host,
                               SlotShares& shares, ProgressEditor edit_progress,
                               const StopToken& stop) {
  JobReply reply;
  if (request.rejudge().has_run()) {
    ASSIGN_OR_RETURN(*reply.mutable_submission(), JudgeRun(host, request.rejudge(), stop));
  } else if (request.has_rejudge()) {  // A first judging is the same work.
    const auto compiled = [&](const v1::Submission& submission) {
      edit_progress([&](JobReply& progress) { *progress.mutable_submission() = submission; });
    };
    const auto tested = [&](int /*position*/, const v1::TestResult& result) {
      edit_progress(
          [&](JobReply& progress) { AddTestResult(result, *progress.mutable_submission()); });
    };
    ASSIGN_OR_RETURN(*reply.mutable_submission(),
                     JudgeProgram(task, host, request.rejudge(), shares.spare,
                                  {.compiled = compiled, .tested = tested}, stop));
  } else if (request.has_run()) {
    ASSIGN_OR_RETURN(*reply.mutable_run(), RunProgram(task, host, request.run(), stop));
  } else if (request.has_hack()) {
    ASSIGN_OR_RETURN(*reply.mutable_hack(),
                     Hack(task, host, shares.stress_permits, request.hack().program(),
                          request.hack().input(), stop));
  } else if (request.has_stress()) {
    const auto report = [&](const v1::StressEvent::Progress& news) {
      edit_progress([&](JobReply& progress) { *progress.mutable_progress() = news; });
    };
    ASSIGN_OR_RETURN(*reply.mutable_submission(),
                     Stress(task, host, shares.stress_permits, request.stress(), report, stop));
  } else if (request.has_verify()) {
    // The last report is the result.
    const auto report = [&](const v1::Verification& news) {
      *reply.mutable_verification() = news;
      if (news.outcome() != v1::Verification::OUTCOME_UNSPECIFIED) return;
      edit_progress([&](JobReply& progress) { progress = reply; });
    };
    RETURN_IF_ERROR(Verify(task, host, request.verify(), report, stop));
  } else if (request.has_harden()) {
    const auto report = [&](const v1::Hardening& news) {
      edit_progress([&](JobReply& progress) { *progress.mutable_hardening() = news; });
    };
    ASSIGN_OR_RETURN(*reply.mutable_hardening(),
                     Harden(task, host, shares.stress_permits, request.harden(), report, stop));
  } else {
    return WithFault(Fault::kHostSetup,
                     absl::UnimplementedError("the worker is too old for this call; upgrade it"));
  }
  return reply;
}

}  // namespace assay
