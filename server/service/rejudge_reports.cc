#include "server/service/rejudge_reports.h"

#include <algorithm>
#include <utility>

#include "server/records/rows.h"
#include "server/wire/error.h"

namespace assay {

v1::Rejudgement MakeRejudgement(const v1::Submission& before,
                                const absl::StatusOr<v1::Submission>& after) {
  v1::Rejudgement news;
  *news.mutable_before() = Summary(before);
  if (after.ok()) {
    *news.mutable_after() = Summary(*after);
    // One that was unfinished had no result to change.
    news.set_changed(HasEnded(before) && ResultsDiffer(before, *after));
  } else {
    *news.mutable_error() = ToProto(after.status());
  }
  return news;
}

bool ResultsDiffer(const v1::Submission& before, const v1::Submission& after) {
  const auto is_same = [](const v1::GroupResult& one, const v1::GroupResult& other) {
    return one.name() == other.name() && one.verdict() == other.verdict() &&
           one.score() == other.score();
  };
  return before.verdict() != after.verdict() || before.score() != after.score() ||
         !std::ranges::equal(before.program().groups(), after.program().groups(), is_same);
}

void AwaitedRejudgements::Await(int64_t id, int64_t position,
                                std::optional<v1::Submission> unfinished) {
  awaited_[id] = {.position = position,
                  .unfinished = unfinished
                                    ? std::make_shared<v1::Submission>(*std::move(unfinished))
                                    : nullptr};
}

std::optional<v1::Rejudgement> AwaitedRejudgements::Take(const LoggedChange& logged) {
  const v1::Change& change = logged.change;
  const v1::Submission& now = change.submission();
  const auto found = awaited_.find(ParseSubmissionName(now.name()).value_or(0));
  if (found == awaited_.end() || logged.position <= found->second.position) return std::nullopt;

  const v1::Submission* const unfinished = found->second.unfinished.get();
  std::optional<v1::Rejudgement> news;
  if (change.kind() == v1::Change::KIND_DELETED) {
    news = MakeRejudgement(now, absl::NotFoundError("it has been deleted"));
  } else if (change.kind() == v1::Change::KIND_REJUDGED) {
    news = MakeRejudgement(change.previous(), now);
  } else if (change.kind() == v1::Change::KIND_REJUDGE_FAILED) {
    news = MakeRejudgement(now, FromProto(change.error()));
  } else if (change.kind() == v1::Change::KIND_FINISHED && unfinished != nullptr) {
    const bool has_failed = now.state() == v1::Submission::STATE_FAILED;
    news = MakeRejudgement(*unfinished, has_failed ? absl::InternalError(now.reason())
                                                   : absl::StatusOr<v1::Submission>(now));
  }
  if (news) awaited_.erase(found);
  return news;
}

}  // namespace assay
