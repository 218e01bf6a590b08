#ifndef SERVER_SERVICE_CHANGE_FEED_H_
#define SERVER_SERVICE_CHANGE_FEED_H_

#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "server/db/storage.h"
#include "server/records/changes.h"

namespace assay {

// Reads the log of changes for all who follow it. One thread serves them, and those at the same
// position share a read. Thread-safe.
class ChangeFeed {
 public:
  struct Reader {
    // It gets the changes after this one.
    int64_t position = 0;
    StopToken stop;
    // While it says so, the reader gets nothing and loses nothing.
    std::function<bool()> is_backlogged;
    // Gets the next changes, and returns whether it wants more. An error is the last that it gets.
    // It runs on the one thread, and so must not block.
    std::function<bool(const absl::StatusOr<std::span<const LoggedChange>>&)> listener;
  };

  // Once `shutdown` asks for it, or after a minute's outage, readers get UNAVAILABLE.
  ChangeFeed(Connections& connections, ChangeNotifier& notifier, StopToken shutdown);
  ChangeFeed(const ChangeFeed&) = delete;
  ChangeFeed& operator=(const ChangeFeed&) = delete;
  ~ChangeFeed();

  // The position of the last change that has been committed.
  absl::StatusOr<int64_t> LastPosition();

  void Follow(Reader reader);

 private:
  void Work();
  // Takes the new readers. Returns false at the end.
  bool AwaitNews(bool is_behind);
  // Gives each reader one page. Returns whether any has more to get.
  bool Serve();
  absl::StatusOr<std::vector<LoggedChange>> ReadPage(int64_t position);

  Connections& connections_;
  const StopToken shutdown_;

  absl::Mutex mutex_;
  std::list<Reader> arrivals_ ABSL_GUARDED_BY(mutex_);
  bool has_news_ ABSL_GUARDED_BY(mutex_) = false;
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;

  // These belong to the thread.
  std::list<Reader> readers_;
  absl::Time outage_start_ = absl::InfiniteFuture();

  ChangeNotifier::Subscription subscription_;
  std::jthread thread_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_CHANGE_FEED_H_
