#include "server/service/rejudge_service.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "server/judging/grade_outputs.h"
#include "server/service/limits.h"
#include "server/service/rejudge_reports.h"
#include "server/service/tasks.h"
#include "server/task/id.h"

namespace assay {
namespace {

// So many share a commit.
constexpr int kRejudgesPerBatch = 100;

absl::StatusOr<v1::Submission> GradeAgain(const Task& task, const Uploads& uploads,
                                          const v1::Payload::Output& work, const StopToken& stop) {
  OutputJob job = {.output = Content::Borrow(work.output()),
                   .comparison = work.has_comparison() ? &work.comparison() : nullptr};
  ASSIGN_OR_RETURN(job.input, ChosenInput::Of(work));
  if (work.has_output_upload()) {
    ASSIGN_OR_RETURN(job.output, uploads.Find(work.output_upload()));
  }
  return std::move(GradeOutputs(task, {&job, 1}, stop).front());
}

absl::StatusOr<v1::SubmissionFilter> FilterToRejudge(const v1::RejudgeRequest& request) {
  RETURN_IF_ERROR(CheckNameCount(request.names()));
  v1::SubmissionFilter filter = request.filter();
  if (filter.problem().empty()) filter.set_problem(request.problem());
  if (!request.problem().empty() && filter.problem() != request.problem()) {
    return absl::InvalidArgumentError("the filter names another problem");
  }
  if (request.names().empty() == (filter.ByteSizeLong() == 0)) {
    return absl::InvalidArgumentError("give either names, or a problem, a filter or both");
  }
  return filter;
}

// The part of one call that chooses submissions and starts their work.
class Rejudging {
 public:
  Rejudging(const v1::RejudgeRequest& request, Call& call, const ServiceParts& parts)
      : request_(request), call_(call), parts_(parts) {}

  absl::StatusOr<AwaitedRejudgements> Run() {
    ASSIGN_OR_RETURN(const v1::SubmissionFilter filter, FilterToRejudge(request_));
    if (!filter.problem().empty() && filter.problem() != kDefinitionId)
      RETURN_IF_ERROR(TaskOf(filter.problem()).status());
    if (request_.has_definition()) {
      ASSIGN_OR_RETURN(const auto package,
                       DefinitionPackage::Of(request_.definition(), parts_.host.languages));
      ASSIGN_OR_RETURN(definition_, PinDefinition(parts_, package, stop_));
    }
    RETURN_IF_ERROR(request_.names().empty() ? TakeMatching(filter) : TakeNamed());
    return std::move(awaited_);
  }

 private:
  absl::Status TakeNamed() {
    std::vector<v1::Submission> records;
    for (const std::string& name : std::set(request_.names().begin(), request_.names().end())) {
      ASSIGN_OR_RETURN(v1::Submission record, parts_.records.Get(name));
      if (record.has_stress()) return absl::InvalidArgumentError(name + " is a stress run");
      if (record.problem() == kRunId) return absl::InvalidArgumentError(name + " has no problem");
      if (definition_ != nullptr && record.problem() != kDefinitionId) {
        return absl::InvalidArgumentError(name + " was not sent with a definition");
      }
      records.push_back(SummaryWithGroups(std::move(record)));
    }
    return Take(records);
  }

  // Newest first, so the unfinished ones move before they end with a verdict of the old revision.
  absl::Status TakeMatching(v1::SubmissionFilter filter) {
    if (definition_ != nullptr && filter.problem().empty()) filter.set_problem(kDefinitionId);
    if (definition_ != nullptr && filter.problem() != kDefinitionId) {
      return absl::InvalidArgumentError("give a problem or a definition, not both");
    }
    // Read before the records, so that a job that ends in between shows in one of the two.
    ASSIGN_OR_RETURN(pending_, parts_.queue.PendingRejudges());
    PageRequest wanted = {.size = kRejudgesPerBatch};
    do {
      ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page,
                       parts_.records.List(filter, wanted, stop_));
      std::vector<v1::Submission> due;
      std::ranges::copy_if(page.submissions(), std::back_inserter(due),
                           [&](auto& record) { return IsDue(record); });
      RETURN_IF_ERROR(Take(due));
      wanted.token = page.next_page_token();
    } while (!wanted.token.empty());
    return absl::OkStatus();
  }

  bool IsDue(const v1::Submission& record) {
    if (record.has_stress() || record.problem() == kRunId) return false;
    if (record.state() == v1::Submission::STATE_CANCELLED) return false;
    if (record.state() == v1::Submission::STATE_FAILED) return true;
    if (request_.include_current() && HasEnded(record)) return true;
    if (record.problem() == kDefinitionId && definition_ == nullptr) return false;
    const std::string revision = RevisionFor(record).value_or("");
    // An edit may have been undone while its rejudge waits.
    const auto pending = pending_.find(ParseSubmissionName(record.name()).value_or(0));
    return revision != record.problem_revision() ||
           (pending != pending_.end() && pending->second != revision);
  }

  absl::Status Take(const std::vector<v1::Submission>& records) {
    std::vector<const v1::Submission*> programs;
    for (const v1::Submission& record : records) {
      RETURN_IF_ERROR(stop_.Check());
      if (const absl::Status known = RevisionFor(record).status(); !known.ok()) {
        Send(MakeRejudgement(record, known));
      } else if (request_.dry_run()) {
        SendWithoutResult(record);
      } else if (record.has_program()) {
        programs.push_back(&record);
      } else {
        Send(MakeRejudgement(record, GradeOutputAgain(record)));
      }
    }
    if (programs.empty()) return absl::OkStatus();

    ASSIGN_OR_RETURN(const int64_t position, parts_.feed.LastPosition());
    ASSIGN_OR_RETURN(const std::vector<Requeued> outcomes, Queue(programs));
    // Otherwise it could undo a rejudge on a newer revision that had come in between.
    while (HaveProblemsChanged()) RETURN_IF_ERROR(Queue(programs).status());
    for (size_t i = 0; i < programs.size(); ++i) NoteOutcome(*programs[i], outcomes[i], position);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Submission> GradeOutputAgain(const v1::Submission& listed) {
    ASSIGN_OR_RETURN(const v1::Submission before, parts_.records.GetWithPayload(listed.name()));
    // Found anew and after the record, so that a result of a newer revision stays.
    ASSIGN_OR_RETURN(const TaskPtr task, parts_.catalog.Find(before.problem(), stop_));
    ASSIGN_OR_RETURN(v1::Submission result,
                     GradeAgain(*task, parts_.uploads, before.payload().output(), stop_));
    return parts_.records.Replace(before, std::move(result));
  }

  // Waits for room in the queue.
  absl::StatusOr<std::vector<Requeued>> Queue(const std::vector<const v1::Submission*>& programs) {
    std::vector<RejudgeOrder> orders;
    for (const v1::Submission* record : programs) {
      RejudgeOrder& order = orders.emplace_back();
      ASSIGN_OR_RETURN(order.submission_id, ParseSubmissionName(record->name()));
      if (record->problem() == kDefinitionId && definition_ == nullptr) continue;
      ASSIGN_OR_RETURN(order.revision, RevisionFor(*record));
      // A server may be the one to judge what was queued before this command.
      if (!parts_.queue.is_private() || !HasEnded(*record)) RETURN_IF_ERROR(Pin(record->problem()));
    }
    std::vector<Requeued> outcomes;
    while (outcomes.size() < orders.size()) {
      RETURN_IF_ERROR(stop_.Check());
      ASSIGN_OR_RETURN(
          const std::vector<Requeued> more,
          parts_.queue.Rejudge(std::span(orders).subspan(outcomes.size()), call_.caller().name));
      outcomes.insert(outcomes.end(), more.begin(), more.end());
      if (outcomes.size() < orders.size()) absl::SleepFor(absl::Milliseconds(100));
    }
    return outcomes;
  }

  void NoteOutcome(const v1::Submission& record, Requeued outcome, int64_t position) {
    if (outcome == Requeued::kPruned)
      return Send(MakeRejudgement(record, PayloadPrunedError(record.name())));
    if (outcome == Requeued::kGone)
      return Send(
          MakeRejudgement(record, absl::NotFoundError("it has been deleted, or is damaged")));
    if (request_.detach()) return SendWithoutResult(record);
    // A command that judges only its own jobs may be the only process there is.
    if (parts_.queue.is_private() && outcome != Requeued::kAdded) {
      return outcome == Requeued::kJoined
                 ? SendWithoutResult(record)
                 : Send(MakeRejudgement(record, parts_.records.Get(record.name())));
    }
    awaited_.Await(*ParseSubmissionName(record.name()), position,
                   outcome == Requeued::kUnfinished ? std::optional(record) : std::nullopt);
  }

  absl::StatusOr<std::string> RevisionFor(const v1::Submission& record) {
    if (record.problem() == kDefinitionId)
      return definition_ != nullptr ? definition_->revision() : record.problem_revision();
    ASSIGN_OR_RETURN(const TaskPtr task, TaskOf(record.problem()));
    return task->revision();
  }

  absl::StatusOr<TaskPtr> TaskOf(const std::string& id) {
    const auto [known, is_new] = tasks_.try_emplace(id);
    if (is_new) known->second = parts_.catalog.Find(id, stop_);
    return known->second;
  }

  absl::Status Pin(const std::string& id) {
    if (id == kDefinitionId || !pinned_.insert(id).second) return absl::OkStatus();
    ASSIGN_OR_RETURN(const TaskPtr task, TaskOf(id));
    return parts_.revisions.Pin(*task, stop_);
  }

  // Of those that were looked at since the last call, which it forgets.
  bool HaveProblemsChanged() {
    pinned_.clear();
    return std::ranges::any_of(std::exchange(tasks_, {}), [&](const auto& known) {
      const absl::StatusOr<TaskPtr> now = parts_.catalog.Find(known.first, stop_);
      return known.second.ok() && now.ok() && (*now)->revision() != (*known.second)->revision();
    });
  }

  void SendWithoutResult(const v1::Submission& record) {
    v1::Rejudgement news;
    *news.mutable_before() = Summary(record);
    Send(news);
  }

  void Send(const v1::Rejudgement& news) {
    while (call_.IsBacklogged() && !call_.stop().requested() && !stop_.requested())
      absl::SleepFor(StopToken::kPollInterval);
    if (!call_.stop().requested()) call_.Send(news);
  }

  const v1::RejudgeRequest& request_;
  Call& call_;
  const ServiceParts& parts_;
  const StopToken stop_ = request_.dry_run() ? call_.stop() : parts_.shutdown;
  // Null unless the request has one.
  TaskPtr definition_;
  std::map<std::string, absl::StatusOr<TaskPtr>> tasks_;
  std::set<std::string> pinned_;
  std::map<int64_t, std::string> pending_;
  AwaitedRejudgements awaited_;
};

}  // namespace

absl::Status Rejudge(const v1::RejudgeRequest& request, const CallPtr& call,
                     const ServiceParts& parts) {
  if (request.detach() && parts.queue.is_private()) {
    return absl::FailedPreconditionError("without a server, nobody would go on with the work");
  }
  ASSIGN_OR_RETURN(const int64_t start, parts.feed.LastPosition());
  absl::StatusOr<AwaitedRejudgements> awaited = Rejudging(request, *call, parts).Run();
  if (!awaited.ok() && parts.shutdown.requested())
    return absl::UnavailableError("the server is shutting down; rejudge again for the rest");
  RETURN_IF_ERROR(awaited.status());
  if (awaited->empty()) {
    call->Finish(absl::OkStatus());
    return absl::OkStatus();
  }
  auto listener = [call, awaited = *std::move(awaited)](
                      const absl::StatusOr<std::span<const LoggedChange>>& page) mutable {
    for (const LoggedChange& logged : page.value_or(std::span<const LoggedChange>())) {
      if (const std::optional<v1::Rejudgement> news = awaited.Take(logged)) call->Send(*news);
    }
    if (page.ok() && !awaited.empty()) return true;
    call->Finish(page.status());
    return false;
  };
  parts.feed.Follow({.position = start,
                     .stop = call->stop(),
                     .is_backlogged = [call] { return call->IsBacklogged(); },
                     .listener = std::move(listener)});
  return absl::OkStatus();
}

}  // namespace assay
