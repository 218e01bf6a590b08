#include "server/store/bell.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <cerrno>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/status/status.h"
#include "server/store/postgres.h"

namespace assay {

absl::StatusOr<std::unique_ptr<Bell>> Bell::Across(const std::string& url) {
  auto bell = std::make_unique<Bell>();
  bell->wake_relay_ = Fd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!bell->wake_relay_.valid()) return absl::ErrnoToStatus(errno, "eventfd");
  bell->relay_ = std::jthread([self = bell.get(), url] {
    while (!self->Relay(url).ok() &&
           !self->ending_.WaitForNotificationWithTimeout(absl::Milliseconds(500))) {
    }
  });
  return bell;
}

Bell::~Bell() {
  ending_.Notify();
  if (wake_relay_.valid()) eventfd_write(wake_relay_.get(), 1);
}

void Bell::Ring(int64_t topic) {
  RingHere(topic);
  if (!wake_relay_.valid()) return;
  const absl::MutexLock lock(mutex_);
  if (unsent_.empty()) eventfd_write(wake_relay_.get(), 1);
  unsent_.insert(ChannelOf(topic));
}

uint64_t Bell::count(int64_t topic) {
  Channel& channel = channels_[ChannelOf(topic)];
  const absl::MutexLock lock(channel.mutex);
  return channel.count;
}

bool Bell::AwaitAfter(int64_t topic, uint64_t count, absl::Duration patience) {
  Channel& channel = channels_[ChannelOf(topic)];
  const absl::MutexLock lock(channel.mutex);
  const auto raised = [&] { return channel.count != count; };
  return channel.mutex.AwaitWithTimeout(absl::Condition(&raised), patience);
}

void Bell::Raise(size_t channel) {
  const absl::MutexLock lock(channels_[channel].mutex);
  ++channels_[channel].count;
}

// A transaction that notifies holds a global lock while it commits. So rings go apart from the
// changes that they tell of, and many at a time.
absl::Status Bell::Relay(const std::string& url) {
  Postgres database(url);
  RETURN_IF_ERROR(database.RunScript("LISTEN assay"));
  for (size_t channel = 0; channel < kChannels; ++channel) Raise(channel);  // For those missed.
  while (true) {
    const bool is_last = ending_.HasBeenNotified();
    std::set<size_t> outgoing;
    {
      const absl::MutexLock lock(mutex_);
      outgoing.swap(unsent_);
    }
    // This goes first: after a lost connection, a statement would quietly make a deaf one.
    RETURN_IF_ERROR(Receive(database));
    if (!outgoing.empty()) {
      RETURN_IF_ERROR(
          database.Run("SELECT pg_notify('assay', $1)", {absl::StrJoin(outgoing, " ")}));
      RETURN_IF_ERROR(Receive(database));
    }
    if (is_last) return absl::OkStatus();
    std::array<pollfd, 2> events = {
        {{.fd = database.socket(), .events = POLLIN}, {.fd = wake_relay_.get(), .events = POLLIN}}};
    poll(events.data(), events.size(), ending_.HasBeenNotified() ? 0 : -1);
    eventfd_t wakes = 0;
    eventfd_read(wake_relay_.get(), &wakes);
  }
}

absl::Status Bell::Receive(Postgres& database) {
  ASSIGN_OR_RETURN(const std::vector<std::string> payloads, database.TakeNotifications());
  for (const std::string& payload : payloads) {
    for (const std::string_view word : absl::StrSplit(payload, ' ')) {
      if (size_t channel = 0; absl::SimpleAtoi(word, &channel)) Raise(channel % kChannels);
    }
  }
  return absl::OkStatus();
}

}  // namespace assay
