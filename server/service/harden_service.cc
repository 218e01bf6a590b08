#include "server/service/harden_service.h"

#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "server/records/rows.h"
#include "server/service/limits.h"
#include "server/text/sha256.h"
#include "server/wire/serialise.h"
#include "server/wire/time.h"

namespace assay {

namespace {

using HardenWork = worker::v1::Errand::Harden;

constexpr int kMaxHardenedSources = 500;
constexpr int kMaxHardenedSubmissions = 10'000;
constexpr int64_t kMaxHardenedBytes = 32 * kMiB;

absl::Status CheckCanHarden(const Task& task, const v1::HardenProblemRequest& request) {
  const auto refuse = [&](std::string_view why) {
    return absl::FailedPreconditionError(absl::StrCat(task.id(), " ", why));
  };
  if (request.solutions_size() > kMaxHardenedSources) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there are ", request.solutions_size(), " solutions; the limit is ", kMaxHardenedSources));
  }
  if (task.description.output_only()) return refuse("is output-only, so its tests are the problem");
  if (!task.has_generator && !task.has_validator)
    return refuse("has no generator and no validator, so no new input can be made");
  if (!AreTestsJudgedAlike(task))
    return refuse("runs or checks its tests with different arguments, so a new test's are unclear");
  if (request.apply() && GroupsGivePoints(task))
    return refuse(
        "gives points, so a test needs a group; write the tests out, and add them to the package");
  return absl::OkStatus();
}

void AddSolution(const v1::VerifyProblemRequest::Solution& solution, HardenWork& work) {
  HardenWork::Candidate& candidate = *work.add_candidates();
  *candidate.mutable_program() = solution.program();
  const std::string& name = solution.program().file_name();
  candidate.add_names(name.empty() ? absl::StrCat("solution ", work.candidates_size()) : name);
  if (solution.label().empty() && solution.expected() == v1::VERDICT_UNSPECIFIED) return;
  candidate.set_is_labelled_right(solution.label().empty()
                                      ? solution.expected() == v1::VERDICT_ACCEPTED
                                      : solution.label() == "accepted");
  candidate.set_is_labelled_wrong(!candidate.is_labelled_right());
}

// The newest first. Returns whether all have found room.
absl::StatusOr<bool> AddAcceptedSubmissions(const Task& task, Records& records, HardenWork& work,
                                            const StopToken& stop) {
  v1::SubmissionFilter filter;
  filter.set_problem(task.id());
  filter.set_verdict(v1::VERDICT_ACCEPTED);
  // By the hash of the program.
  std::map<std::string, HardenWork::Candidate*> sources;
  int64_t bytes = 0;
  int count = 0;
  PageRequest wanted = {.size = 100};
  do {
    ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page, records.List(filter, wanted, stop));
    for (const v1::Submission& listed : page.submissions()) {
      if (!listed.has_program() || listed.has_stress()) continue;
      const absl::StatusOr<v1::Submission> record = records.GetWithPayload(listed.name());
      // It may have been pruned or deleted.
      if (IsFault(Fault::kCaller, record.status())) continue;
      RETURN_IF_ERROR(record.status());
      const v1::Payload::Source sent = WorkOf(*record);
      if (sent.samples_only()) continue;
      if (++count > kMaxHardenedSubmissions) return false;
      HardenWork::Candidate*& candidate =
          sources[Sha256().Add(SerialiseStably(sent.program())).Finish()];
      if (candidate == nullptr) {
        bytes += static_cast<int64_t>(sent.program().ByteSizeLong());
        if (std::ssize(sources) > kMaxHardenedSources || bytes > kMaxHardenedBytes) return false;
        candidate = work.add_candidates();
        *candidate->mutable_program() = sent.program();
        if (!record->contestant().empty())
          candidate->set_author(absl::StrCat(record->caller(), "/", record->contestant()));
        candidate->set_passes_tests(record->problem_revision() == task.revision() &&
                                    !sent.has_limits());
      }
      candidate->add_names(record->name());
    }
    wanted.token = page.next_page_token();
  } while (!wanted.token.empty());
  return true;
}

}  // namespace

absl::Status HardenService::Harden(const v1::HardenProblemRequest& request,
                                   const CallPtr& call) const {
  const absl::Duration budget =
      request.has_budget() ? FromProto(request.budget()) : absl::Seconds(60);
  if (budget <= absl::ZeroDuration() || budget > absl::Hours(1))
    return absl::InvalidArgumentError("the budget must be above zero, and at most an hour");
  absl::Cleanup uncount = [this] { --runs_; };
  if (++runs_ > kMaxHardenRuns)
    return LimitError(
        absl::StrCat(kMaxHardenRuns, " problems are being hardened; try again later"));
  JobCalls::Request job = {
      .owner = call->caller().name, .priority = Priority::kStress, .stop = call->stop()};
  ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(request.problem(), job.stop));
  RETURN_IF_ERROR(CheckCanHarden(*task, request));

  HardenWork& work = *job.work.mutable_harden();
  *work.mutable_budget() = ToProto(budget);
  work.set_seed(request.has_seed() ? request.seed() : std::random_device()());
  for (const auto& solution : request.solutions()) AddSolution(solution, work);
  ASSIGN_OR_RETURN(const bool has_all,
                   AddAcceptedSubmissions(*task, parts_.records, work, job.stop));
  job.progress = [call](const JobReply& news) {
    if (news.has_hardening() && !call->IsBacklogged()) call->Send(news.hardening());
  };
  job.done = [this, &request, call, has_all](absl::StatusOr<JobReply> reply) {
    --runs_;
    if (!reply.ok()) return call->Finish(reply.status());
    v1::Hardening& report = *reply->mutable_hardening();
    if (!has_all) report.add_notes("only the newest of the accepted submissions were tried");
    const absl::Status applied = request.apply() ? Apply(report, call->stop()) : absl::OkStatus();
    // The tests have taken long to find, so the caller gets them even if they could not be added.
    call->Send(report);
    call->Finish(applied);
  };
  RETURN_IF_ERROR(parts_.jobs.Start(*task, std::move(job)));
  std::move(uncount).Cancel();
  return absl::OkStatus();
}

absl::Status HardenService::Apply(v1::Hardening& report, const StopToken& stop) const {
  if (report.tests().empty()) return absl::OkStatus();
  std::vector<std::string> names;
  const auto add = [&](StoredEdits& edits, const Task& /*unedited*/) {
    names.clear();
    for (const v1::Hardening::Test& test : report.tests()) {
      ASSIGN_OR_RETURN(names.emplace_back(), edits.AddTest(test.input()));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(parts_.editor.Edit(report.problem(), report.problem_revision(), add, stop));
  for (int i = 0; i < report.tests_size(); ++i) report.mutable_tests(i)->set_name(names[i]);
  ASSIGN_OR_RETURN(const TaskPtr revised, parts_.catalog.Find(report.problem(), stop));
  report.set_new_revision(revised->revision());
  return absl::OkStatus();
}

}  // namespace assay
