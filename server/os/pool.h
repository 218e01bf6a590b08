#ifndef SERVER_OS_POOL_H_
#define SERVER_OS_POOL_H_

#include <functional>
#include <list>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/os/stop_token.h"
#include "server/status/status.h"

namespace assay {

// Up to `capacity` things that are costly to make, made on demand and lent out one at a time.
// Thread-safe. Leases must end before the pool does.
template <typename T>
class Pool {
 public:
  using Factory = std::function<absl::StatusOr<std::unique_ptr<T>>()>;

  class Lease {
   public:
    Lease(Pool* pool, std::unique_ptr<T> item) : pool_(pool), item_(std::move(item)) {}
    Lease(Lease&& other) noexcept
        : pool_(std::exchange(other.pool_, nullptr)), item_(std::move(other.item_)) {}
    Lease& operator=(Lease&&) = delete;
    ~Lease() {
      if (pool_ != nullptr) pool_->Return(std::move(item_));
    }

    T& operator*() const { return *item_; }
    T* operator->() const { return item_.get(); }

    // Destroys a broken item, so that nobody gets it again.
    void Discard() { item_.reset(); }

   private:
    Pool* pool_;
    std::unique_ptr<T> item_;
  };

  Pool(int capacity, Factory factory) : available_(capacity), factory_(std::move(factory)) {}

  // Waits while all are lent out. Callers are served in the order in which they came.
  absl::StatusOr<Lease> Acquire(const StopToken& stop) {
    ASSIGN_OR_RETURN(std::unique_ptr<T> item, Reserve(stop));
    if (item != nullptr) return Lease(this, std::move(item));

    absl::StatusOr<std::unique_ptr<T>> made = factory_();
    if (made.ok()) return Lease(this, *std::move(made));
    Return(nullptr);
    return made.status();
  }

  int available() {
    const absl::MutexLock lock(mutex_);
    return available_;
  }

  // Destroys the items that nobody has used for `age`.
  void DropIdle(absl::Duration age) {
    std::vector<Idle> dropped;  // Destroyed after the lock is released.
    const absl::MutexLock lock(mutex_);
    while (!idle_.empty() && absl::Now() - idle_.front().since >= age) {
      dropped.push_back(std::move(idle_.front()));
      idle_.erase(idle_.begin());
    }
  }

 private:
  struct Idle {
    std::unique_ptr<T> item;
    absl::Time since;
  };

  // Takes the most recently used item, so that surplus ones grow old and can be dropped.
  absl::StatusOr<std::unique_ptr<T>> Reserve(const StopToken& stop) {
    const absl::MutexLock lock(mutex_);
    const auto place = waiting_.emplace(waiting_.end());
    const absl::Cleanup leave = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
      waiting_.erase(place);
    };
    const auto my_turn = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
      return available_ > 0 && waiting_.begin() == place;
    };
    while (!mutex_.AwaitWithTimeout(absl::Condition(&my_turn), StopToken::kPollInterval)) {
      mutex_.unlock();  // The token may run any code.
      const absl::Status stopped = stop.Check();
      mutex_.lock();
      RETURN_IF_ERROR(stopped);
    }
    --available_;
    if (idle_.empty()) return nullptr;
    std::unique_ptr<T> item = std::move(idle_.back().item);
    idle_.pop_back();
    return item;
  }

  void Return(std::unique_ptr<T> item) {
    const absl::MutexLock lock(mutex_);
    ++available_;
    if (item != nullptr) idle_.push_back({.item = std::move(item), .since = absl::Now()});
  }

  absl::Mutex mutex_;
  int available_ ABSL_GUARDED_BY(mutex_);
  std::list<std::monostate> waiting_ ABSL_GUARDED_BY(mutex_);
  std::vector<Idle> idle_ ABSL_GUARDED_BY(mutex_);
  const Factory factory_;
};

// Bounds how many threads do something at once, and serves them in order.
class Permits : public Pool<std::monostate> {
 public:
  explicit Permits(int count) : Pool(count, [] { return std::make_unique<std::monostate>(); }) {}
};

}  // namespace assay

#endif  // SERVER_OS_POOL_H_
