#include "server/service/rejudge_service.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "server/judging/grade_outputs.h"
#include "server/service/limits.h"
#include "server/wire/error.h"

namespace assay {
namespace {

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

// One call of Rejudge. Its steps run one at a time, so only the list of them needs a lock.
class Rejudging : public std::enable_shared_from_this<Rejudging> {
 public:
  Rejudging(TaskPtr task, bool include_current, CallPtr call, const ServiceParts& parts,
            ThreadPool& threads)
      : task_(std::move(task)),
        include_current_(include_current),
        call_(std::move(call)),
        parts_(parts),
        threads_(threads) {
    listing_.set_problem(task_->id());
    listing_.set_page_size(1000);
  }

  // Unfinished submissions come first, before they can end with a verdict of the old revision.
  absl::Status Start() {
    ASSIGN_OR_RETURN(const std::vector<int64_t> ids, parts_.queue.QueuedSubmissions(task_->id()));
    for (const int64_t id : ids) RETURN_IF_ERROR(Repin(id));
    Schedule([] {});
    return absl::OkStatus();
  }

 private:
  // Has `step` run on the pool, followed by whatever can start then.
  void Schedule(std::function<void()> step) {
    const absl::MutexLock lock(mutex_);
    steps_.push_back(std::move(step));
    if (!std::exchange(is_scheduled_, true))
      threads_.Post([self = shared_from_this()] { self->Work(); });
  }

  void Work() {
    while (true) {
      const bool may_start = status_.ok() && !has_listed_all_ && in_flight_ < kMaxRejudgesAtOnce;
      if (!may_start && in_flight_ + awaited_ == 0) return call_->Finish(status_);
      std::function<void()> step;
      {
        const absl::MutexLock lock(mutex_);
        if (!steps_.empty()) {
          step = std::move(steps_.front());
          steps_.pop_front();
        } else if (!may_start) {
          is_scheduled_ = false;
          return;
        }
      }
      step ? step() : status_.Update(StartNext());
      status_.Update(stop_.Check());
    }
  }

  absl::Status Repin(int64_t id) {
    RETURN_IF_ERROR(stop_.Check());
    const absl::StatusOr<v1::Submission> record = parts_.records.Get(SubmissionName(id));
    if (absl::IsDataLoss(record.status())) return absl::OkStatus();  // Its next claim fails it.
    RETURN_IF_ERROR(record.status());
    if (record->problem_revision() == task_->revision()) return absl::OkStatus();
    RETURN_IF_ERROR(CheckIsOlder(record->problem_revision()));
    if (!std::exchange(is_pinned_, true)) RETURN_IF_ERROR(parts_.revisions.Pin(*task_, stop_));
    ASSIGN_OR_RETURN(const std::optional<v1::Submission> before,
                     parts_.queue.Repin(id, task_->revision()));
    if (before) repinned_[before->name()] = Summary(*before);
    return absl::OkStatus();
  }

  absl::Status StartNext() {
    while (call_->IsBacklogged() && !stop_.requested()) absl::SleepFor(StopToken::kPollInterval);
    if (next_ == page_.submissions_size()) {
      has_listed_all_ = std::exchange(has_listed_any_, true) && page_.next_page_token().empty();
      if (has_listed_all_) return absl::OkStatus();
      listing_.set_page_token(page_.next_page_token());
      ASSIGN_OR_RETURN(page_, parts_.records.List(listing_));
      next_ = 0;
      return absl::OkStatus();
    }
    v1::Submission listed = page_.submissions(next_++);
    ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(listed.name()));
    // It was sent to the old revision at the last moment.
    if (!HasEnded(listed) && listed.problem_revision() != task_->revision()) {
      RETURN_IF_ERROR(Repin(id));
      ASSIGN_OR_RETURN(listed, parts_.records.Get(listed.name()));
    }
    if (auto repinned = repinned_.extract(listed.name())) {
      // A command that judges only its own jobs may be the only process there is.
      parts_.queue.is_private() ? Report(repinned.mapped(), listed)
                                : AwaitRepinned(id, std::move(repinned.mapped()));
    } else if (IsDue(listed)) {
      if (const absl::Status started = JudgeAgain(listed.name()); !started.ok())
        Report(listed, started);
    }
    return absl::OkStatus();
  }

  bool IsDue(const v1::Submission& record) const {
    if (record.state() == v1::Submission::STATE_FAILED) return true;
    return record.state() == v1::Submission::STATE_DONE && !record.has_stress() &&
           (include_current_ || record.problem_revision() != task_->revision());
  }

  void AwaitRepinned(int64_t id, v1::Submission before) {
    ++awaited_;
    auto listener = [self = shared_from_this(),
                     before = std::move(before)](const absl::StatusOr<JobState>& state) {
      if (state.ok() && !state->has_ended) return true;
      self->Schedule([self, before, state] {
        --self->awaited_;
        if (!state.ok()) return self->Report(before, state.status());
        const v1::Submission& after = state->reply.submission();
        if (after.state() == v1::Submission::STATE_FAILED)
          return self->Report(before, absl::InternalError(after.reason()));
        self->Report(before, after);
      });
      return false;
    };
    parts_.watchers.Watch(KeyOfSubmission(id), stop_, std::move(listener));
  }

  absl::Status JudgeAgain(std::string_view name) {
    ASSIGN_OR_RETURN(v1::Submission before, parts_.records.GetWithPayload(name));
    RETURN_IF_ERROR(CheckIsOlder(before.problem_revision()));
    if (!before.payload().has_source()) {
      ASSIGN_OR_RETURN(v1::Submission result,
                       GradeAgain(*task_, parts_.uploads, before.payload().output(), stop_));
      Report(before, Replace(before, result));
      return absl::OkStatus();
    }
    JobCalls::Request job = {.owner = call_->caller().name, .stop = stop_};
    *job.work.mutable_rejudge() = WorkOf(before);
    before.clear_payload();
    before.clear_earlier_results();
    job.done = [self = shared_from_this(), before](const absl::StatusOr<JobReply>& reply) {
      self->Schedule([self, before, reply] {
        --self->in_flight_;
        self->Report(before,
                     reply.ok() ? self->Replace(before, reply->submission()) : reply.status());
      });
    };
    RETURN_IF_ERROR(parts_.jobs.Start(*task_, std::move(job)));
    ++in_flight_;
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Submission> Replace(const v1::Submission& before,
                                         const v1::Submission& result) {
    absl::StatusOr<v1::Submission> stored = parts_.records.Replace(before, result);
    if (!absl::IsAborted(stored.status())) return stored;
    // Another rejudge came first. Of the two, the one on the current revision has the last word.
    ASSIGN_OR_RETURN(const v1::Submission now, parts_.records.Get(before.name()));
    RETURN_IF_ERROR(CheckIsCurrent());
    return parts_.records.Replace(now, result);
  }

  absl::Status CheckIsCurrent() const {
    ASSIGN_OR_RETURN(const TaskPtr current, parts_.catalog.Find(task_->id(), stop_));
    if (current->revision() == task_->revision()) return absl::OkStatus();
    return absl::AbortedError("the problem has changed meanwhile; rejudge again");
  }

  // A result of a newer revision must stay. A revision that is met while the task is still the
  // current one is older, so the catalog is asked once for each.
  absl::Status CheckIsOlder(const std::string& revision) {
    if (older_revisions_.contains(revision)) return absl::OkStatus();
    RETURN_IF_ERROR(CheckIsCurrent());
    older_revisions_.insert(revision);
    return absl::OkStatus();
  }

  void Report(v1::Submission before, const absl::StatusOr<v1::Submission>& after) {
    if (stop_.requested()) return;
    v1::Rejudgement news;
    if (after.ok()) {
      *news.mutable_after() = Summary(*after);
      // One that was unfinished had no result to change.
      news.set_changed(HasEnded(before) && ResultsDiffer(before, *after));
    } else {
      *news.mutable_error() = ToProto(after.status());
    }
    before.clear_payload();
    before.clear_earlier_results();
    *news.mutable_before() = Summary(std::move(before));
    call_->Send(news);
  }

  const TaskPtr task_;
  const bool include_current_;
  const CallPtr call_;
  const StopToken stop_ = call_->stop();
  const ServiceParts& parts_;
  ThreadPool& threads_;

  absl::Mutex mutex_;
  std::deque<std::function<void()>> steps_ ABSL_GUARDED_BY(mutex_);
  bool is_scheduled_ ABSL_GUARDED_BY(mutex_) = false;

  v1::ListSubmissionsRequest listing_;
  v1::ListSubmissionsResponse page_;
  int next_ = 0;
  bool has_listed_any_ = false;
  bool has_listed_all_ = false;
  bool is_pinned_ = false;
  // What lists showed of each before, by name.
  std::map<std::string, v1::Submission> repinned_;
  std::set<std::string> older_revisions_;
  // Its own jobs, and the repinned submissions that it waits for.
  int in_flight_ = 0;
  int awaited_ = 0;
  absl::Status status_;
};

}  // namespace

absl::Status StartRejudging(const v1::RejudgeRequest& request, const CallPtr& call,
                            const ServiceParts& parts, ThreadPool& threads) {
  ASSIGN_OR_RETURN(TaskPtr task, parts.catalog.Find(request.problem(), call->stop()));
  return std::make_shared<Rejudging>(std::move(task), request.include_current(), call, parts,
                                     threads)
      ->Start();
}

bool ResultsDiffer(const v1::Submission& before, const v1::Submission& after) {
  const auto is_same = [](const v1::GroupResult& one, const v1::GroupResult& other) {
    return one.name() == other.name() && one.verdict() == other.verdict() &&
           one.score() == other.score();
  };
  return before.verdict() != after.verdict() || before.score() != after.score() ||
         !std::ranges::equal(before.program().groups(), after.program().groups(), is_same);
}

}  // namespace assay
