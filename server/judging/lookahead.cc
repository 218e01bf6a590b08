#include "server/judging/lookahead.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"

namespace assay {

Lookahead::~Lookahead() {
  Abandon([](int) { return true; });
  for (; borrowed_ > 0; --borrowed_) spare_.GiveBack();
}

absl::StatusOr<TestRun> Lookahead::Get(int index) {
  was_asked_[index] = true;
  wanted_ = index;
  const bool is_started = running_.contains(index) || ended_.contains(index);
  // After a jump, as over the rest of a failed group, the guesses so far were wrong.
  Abandon([&](int other) { return !is_started || other < index; });
  next_ = is_started ? std::max(next_, index + 1) : index + 1;
  if (!is_started) {
    GiveBackSlots();
    const bool may_have_company =
        next_ < std::ssize(patience_) && patience_[index] > absl::ZeroDuration();
    if (may_have_company && !last_was_slow_ && spare_.TryBorrow()) {
      ++borrowed_;
      Start(index);
    }
  }
  std::optional<Ended> ended = Await(index);
  if (!ended) {
    Abandon([](int) { return true; });
    GiveBackSlots();
    ended = Run(index, /*is_beside_others=*/false, stop_);
  }
  last_was_slow_ = ended->was_slow;
  return std::move(ended->run);
}

Lookahead::Ended Lookahead::Run(int index, bool is_beside_others, const StopToken& stop) const {
  const absl::Time start = absl::Now();
  return {.run = run_(index, is_beside_others, stop),
          .was_slow = absl::Now() - start > patience_[index]};
}

std::optional<Lookahead::Ended> Lookahead::Await(int index) {
  const auto is_overdue = [this](const auto& test) {
    return absl::Now() - test.second.start > patience_[test.first];
  };
  const auto has_news = [this]()
                            ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return !uncollected_.empty(); };
  for (bool alone = false;;) {
    alone |= std::ranges::any_of(running_, is_overdue);
    CollectEnded();
    if (alone) {
      Abandon([&](int other) { return other != index; });
    } else if (running_.contains(index)) {
      StartMore(index);
    }
    GiveBackSlots();
    if (auto ended = ended_.extract(index)) {
      failed_.erase(index);
      return std::move(ended.mapped());
    }
    if (!running_.contains(index)) return std::nullopt;
    const absl::MutexLock lock(mutex_);
    mutex_.AwaitWithTimeout(absl::Condition(&has_news), StopToken::kPollInterval);
  }
}

void Lookahead::Start(int index) {
  const absl::Time start = absl::Now();
  const auto work = [this, index,
                     end = start + patience_[index]](const std::stop_token& abandoned) {
    // It watches its own time, since the asker may be busy with other things than Await.
    std::atomic<bool> expired = false;
    const StopToken stop([&] {
      if (wanted_ != index && absl::Now() > end) expired = true;
      return expired || abandoned.stop_requested() || stop_.requested();
    });
    Ended ended = Run(index, /*is_beside_others=*/true, stop);
    const absl::MutexLock lock(mutex_);
    uncollected_[index] = expired ? std::nullopt : std::optional(std::move(ended));
  };
  running_[index] = {.start = start, .thread = std::jthread(work)};
}

void Lookahead::CollectEnded() {
  std::map<int, std::optional<Ended>> news;
  {
    const absl::MutexLock lock(mutex_);
    news.swap(uncollected_);
  }
  for (auto& [index, ended] : news) {
    running_.erase(index);
    if (!ended) continue;
    if (!ended->run.ok() || !Passes(ended->run->result.verdict())) failed_.insert(index);
    ended_[index] = *std::move(ended);
  }
}

void Lookahead::StartMore(int wanted) {
  const auto failure = failed_.lower_bound(wanted);
  for (const auto end = failure == failed_.end() ? std::ssize(patience_) : *failure; next_ < end;
       ++next_) {
    if (patience_[next_] == absl::ZeroDuration() || was_asked_[next_] || running_.contains(next_) ||
        ended_.contains(next_))
      continue;
    if (!FindSlot()) return;
    Start(next_);
  }
}

bool Lookahead::FindSlot() {
  if (std::ssize(running_) > borrowed_ && spare_.TryBorrow()) ++borrowed_;
  return std::ssize(running_) <= borrowed_;
}

void Lookahead::GiveBackSlots() {
  for (; borrowed_ > 0 && borrowed_ >= std::ssize(running_); --borrowed_) spare_.GiveBack();
  for (; borrowed_ > 0 && spare_.GiveBackIfNeeded(); --borrowed_) {
    Abandon([last = running_.rbegin()->first](int other) { return other == last; });
  }
}

void Lookahead::Abandon(absl::FunctionRef<bool(int)> is_chosen) {
  std::vector<int> chosen;
  for (auto& [index, test] : running_) {
    if (!is_chosen(index)) continue;
    test.thread.request_stop();
    chosen.push_back(index);
  }
  for (const int index : chosen) {
    running_.erase(index);
    next_ = std::min(next_, index);
    const absl::MutexLock lock(mutex_);
    uncollected_.erase(index);
  }
}

}  // namespace assay
