#ifndef SERVER_OS_PERIODIC_H_
#define SERVER_OS_PERIODIC_H_

#include <functional>
#include <thread>
#include <utility>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace assay {

// Runs a chore on its own thread after every interval, until destroyed.
class Periodic {
 public:
  Periodic(absl::Duration interval, std::function<void()> chore)
      : thread_([this, interval, chore = std::move(chore)] {
          while (!ending_.WaitForNotificationWithTimeout(interval)) chore();
        }) {}
  Periodic(const Periodic&) = delete;
  Periodic& operator=(const Periodic&) = delete;
  ~Periodic() { ending_.Notify(); }

 private:
  absl::Notification ending_;
  std::jthread thread_;
};

}  // namespace assay

#endif  // SERVER_OS_PERIODIC_H_
