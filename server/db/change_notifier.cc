#include "server/db/change_notifier.h"

#include <sys/eventfd.h>

#include <cerrno>
#include <random>
#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace assay {

ChangeNotifier::Subscription::Subscription(ChangeNotifier& notifier, Listener listener)
    : notifier_(notifier), listener_(std::move(listener)) {
  const absl::MutexLock lock(notifier_.listeners_mutex_);
  notifier_.listeners_.insert(&listener_);
}

ChangeNotifier::Subscription::~Subscription() {
  const absl::MutexLock lock(notifier_.listeners_mutex_);
  notifier_.listeners_.erase(&listener_);
}

absl::StatusOr<std::unique_ptr<ChangeNotifier>> ChangeNotifier::Start(
    std::unique_ptr<ChangeChannel> channel) {
  Fd wake(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!wake.valid()) return SystemError(errno, "eventfd");
  return absl::WrapUnique(new ChangeNotifier(std::move(channel), std::move(wake)));
}

ChangeNotifier::ChangeNotifier(std::unique_ptr<ChangeChannel> channel, Fd wake)
    : channel_(std::move(channel)),
      sender_(absl::StrCat("p", std::random_device()())),
      wake_(std::move(wake)),
      relay_([this] {
        while (!Relay().ok() && !ending_.WaitForNotificationWithTimeout(absl::Milliseconds(250))) {
        }
      }) {}

ChangeNotifier::~ChangeNotifier() {
  ending_.Notify();
  eventfd_write(wake_.get(), 1);
}

void ChangeNotifier::Notify(int64_t topic) {
  TellListeners(topic);
  const absl::MutexLock lock(unsent_mutex_);
  if (unsent_.empty()) eventfd_write(wake_.get(), 1);
  unsent_.insert(topic);
}

void ChangeNotifier::TellListeners(int64_t topic) {
  const absl::MutexLock lock(listeners_mutex_);
  for (const Listener* listener : listeners_) (*listener)(topic);
}

absl::Status ChangeNotifier::Relay() {
  RETURN_IF_ERROR(channel_->Open());
  TellListeners(kEverything);
  while (true) {
    const bool is_last = ending_.HasBeenNotified();
    RETURN_IF_ERROR(SendUnsent());
    RETURN_IF_ERROR(ReceiveOthers());
    if (is_last) return absl::OkStatus();
    if (!ending_.HasBeenNotified()) channel_->Wait(wake_.get());
    eventfd_t wakes = 0;
    eventfd_read(wake_.get(), &wakes);
  }
}

absl::Status ChangeNotifier::SendUnsent() {
  constexpr size_t kLongestTopic = 21;
  std::set<int64_t> topics;
  {
    const absl::MutexLock lock(unsent_mutex_);
    topics.swap(unsent_);
  }
  for (auto topic = topics.begin(); topic != topics.end();) {
    std::string message = sender_;
    while (topic != topics.end() &&
           message.size() + kLongestTopic <= ChangeChannel::kMaxMessageBytes) {
      absl::StrAppend(&message, " ", *topic++);
    }
    RETURN_IF_ERROR(channel_->Send(message));
  }
  return absl::OkStatus();
}

absl::Status ChangeNotifier::ReceiveOthers() {
  ASSIGN_OR_RETURN(const std::vector<std::string> messages, channel_->Receive());
  for (const std::string& message : messages) {
    if (message.starts_with(sender_ + " ")) continue;
    for (const std::string_view word : absl::StrSplit(message, ' ')) {
      if (int64_t topic = 0; absl::SimpleAtoi(word, &topic)) TellListeners(topic);
    }
  }
  return absl::OkStatus();
}

}  // namespace assay
