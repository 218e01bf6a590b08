#ifndef SERVER_DB_CHANGE_NOTIFIER_H_
#define SERVER_DB_CHANGE_NOTIFIER_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <set>
#include <string>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "server/db/change_channel.h"
#include "server/os/fd.h"

namespace assay {

// Tells every process that something has changed, which a number names. It only spares them polling
// often: a notification can be lost. Thread-safe.
class ChangeNotifier {
 public:
  // Sent to listeners when notifications may have been missed.
  static constexpr int64_t kEverything = std::numeric_limits<int64_t>::min();

  // It runs under a lock, so it must be quick and must not notify.
  using Listener = std::function<void(int64_t topic)>;

  // Listens until it is destroyed.
  class Subscription {
   public:
    Subscription(ChangeNotifier& notifier, Listener listener);
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription();

   private:
    ChangeNotifier& notifier_;
    const Listener listener_;
  };

  static absl::StatusOr<std::unique_ptr<ChangeNotifier>> Start(
      std::unique_ptr<ChangeChannel> channel);
  ~ChangeNotifier();

  // Listeners in this process are told at once.
  void Notify(int64_t topic);

 private:
  ChangeNotifier(std::unique_ptr<ChangeChannel> channel, Fd wake);

  void TellListeners(int64_t topic);
  // Passes notifications both ways, until the channel fails or this object is destroyed.
  absl::Status Relay();
  absl::Status SendUnsent();
  absl::Status ReceiveOthers();

  const std::unique_ptr<ChangeChannel> channel_;
  // The first word of this process's messages. The others are topics.
  const std::string sender_;
  const Fd wake_;
  absl::Mutex listeners_mutex_;
  std::set<const Listener*> listeners_ ABSL_GUARDED_BY(listeners_mutex_);
  absl::Mutex unsent_mutex_;
  std::set<int64_t> unsent_ ABSL_GUARDED_BY(unsent_mutex_);
  absl::Notification ending_;
  std::jthread relay_;
};

}  // namespace assay

#endif  // SERVER_DB_CHANGE_NOTIFIER_H_
