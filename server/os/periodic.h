#ifndef SERVER_OS_PERIODIC_H_
#define SERVER_OS_PERIODIC_H_

#include <functional>
#include <thread>
#include <utility>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace assay {

// Runs `work` on its own thread after every interval, until destroyed.
class Periodic {
 public:
  Periodic(absl::Duration interval, std::function<void()> work)
      : thread_([this, interval, work = std::move(work)] {
          while (!ending_.WaitForNotificationWithTimeout(interval)) work();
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
