#ifndef SERVER_STORE_BELL_H_
#define SERVER_STORE_BELL_H_

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"
#include "server/os/fd.h"

namespace assay {

class Postgres;

// Wakes those who wait for the queue or a job to change. It only spares them polling often: a ring
// can be lost, and topics share their counts. Thread-safe.
class Bell {
 public:
  // Rings stay in this process.
  Bell() = default;
  // Rings reach every process of a PostgreSQL database, by LISTEN and NOTIFY.
  static absl::StatusOr<std::unique_ptr<Bell>> Across(const std::string& url);
  Bell(const Bell&) = delete;
  Bell& operator=(const Bell&) = delete;
  ~Bell();

  // The other topics are the ids of submissions and errands.
  static constexpr int64_t kArrivals = 0;

  void Ring(int64_t topic);
  void RingHere(int64_t topic) { Raise(ChannelOf(topic)); }

  uint64_t count(int64_t topic);
  // Returns whether the count has changed.
  bool AwaitAfter(int64_t topic, uint64_t count, absl::Duration patience);

 private:
  // All their numbers together fit into the 8000 bytes of one notification.
  static constexpr size_t kChannels = 1024;
  struct Channel {
    absl::Mutex mutex;
    uint64_t count = 0;
  };

  static size_t ChannelOf(int64_t topic) {
    return topic == kArrivals ? 0 : 1 + (static_cast<uint64_t>(topic) % (kChannels - 1));
  }
  void Raise(size_t channel);
  // Passes rings both ways, until the connection fails or the bell is destroyed.
  absl::Status Relay(const std::string& url);
  absl::Status Receive(Postgres& database);

  std::array<Channel, kChannels> channels_;
  absl::Mutex mutex_;
  std::set<size_t> unsent_;
  Fd wake_relay_;
  absl::Notification ending_;
  std::jthread relay_;
};

}  // namespace assay

#endif  // SERVER_STORE_BELL_H_
