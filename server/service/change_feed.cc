#include "server/service/change_feed.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "server/db/change_positions.h"

namespace assay {
namespace {

constexpr int64_t kChangesPerPage = 500;
// Graded outputs are not announced, and a notification can be lost.
constexpr absl::Duration kFeedPollInterval = absl::Milliseconds(200);
// Under load, the changes of this long share one read.
constexpr absl::Duration kFeedPause = absl::Milliseconds(10);
constexpr absl::Duration kLongestFeedOutage = absl::Minutes(1);

}  // namespace

ChangeFeed::ChangeFeed(Connections& connections, ChangeNotifier& notifier, StopToken shutdown)
    : connections_(connections),
      shutdown_(std::move(shutdown)),
      subscription_(notifier,
                    [this](int64_t /*topic*/) {
                      const absl::MutexLock lock(mutex_);
                      has_news_ = true;
                    }),
      thread_([this] { Work(); }) {}

ChangeFeed::~ChangeFeed() {
  const absl::MutexLock lock(mutex_);
  ending_ = true;
}

absl::StatusOr<int64_t> ChangeFeed::LastPosition() {
  ASSIGN_OR_RETURN(const auto database, connections_.Reader());
  return NumberChanges(*database);
}

void ChangeFeed::Follow(Reader reader) {
  const absl::MutexLock lock(mutex_);
  arrivals_.push_back(std::move(reader));
}

void ChangeFeed::Work() {
  for (bool is_behind = false; AwaitNews(is_behind);) {
    is_behind = Serve();
    if (readers_.empty()) outage_start_ = absl::InfiniteFuture();
    if (!is_behind) absl::SleepFor(kFeedPause);
  }
}

bool ChangeFeed::AwaitNews(bool is_behind) {
  const absl::MutexLock lock(mutex_);
  const bool has_readers = !readers_.empty();
  const auto has_work = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return ending_ || !arrivals_.empty() || (has_readers && (has_news_ || is_behind));
  };
  mutex_.AwaitWithTimeout(absl::Condition(&has_work),
                          has_readers ? kFeedPollInterval : absl::InfiniteDuration());
  has_news_ = false;
  readers_.splice(readers_.end(), arrivals_);
  return !ending_;
}

bool ChangeFeed::Serve() {
  const absl::StatusOr<int64_t> last = LastPosition();
  readers_.sort(
      [](const Reader& one, const Reader& other) { return one.position < other.position; });
  bool is_behind = false;
  bool is_out = false;
  int64_t page_start = -1;
  absl::StatusOr<std::vector<LoggedChange>> page;
  readers_.remove_if([&](Reader& reader) {
    const auto end = [&](const absl::Status& status) {
      reader.listener(status);
      return true;
    };
    if (shutdown_.requested()) return end(absl::UnavailableError("the server is shutting down"));
    if (reader.stop.requested()) return end(reader.stop.Check());
    if (last.ok() && reader.position > *last) return end(ForeignCursorError());
    if (reader.is_backlogged()) return false;
    if (!is_out && std::exchange(page_start, reader.position) != reader.position) {
      page = last.ok() ? ReadPage(reader.position) : last.status();
      is_out = absl::IsUnavailable(page.status()) || absl::IsAborted(page.status());
    }
    if (is_out && absl::Now() - outage_start_ < kLongestFeedOutage) return false;
    if (!page.ok()) return end(page.status());
    if (page->empty()) return false;
    is_behind |= std::ssize(*page) == kChangesPerPage;
    reader.position = page->back().position;
    return !reader.listener(std::span<const LoggedChange>(*page));
  });
  outage_start_ = is_out ? std::min(outage_start_, absl::Now()) : absl::InfiniteFuture();
  return is_behind;
}

absl::StatusOr<std::vector<LoggedChange>> ChangeFeed::ReadPage(int64_t position) {
  ASSIGN_OR_RETURN(const auto database, connections_.Reader());
  return SelectChanges(*database, position, kChangesPerPage);
}

}  // namespace assay
