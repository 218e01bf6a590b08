#include "server/os/thread_pool.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/time/time.h"

namespace assay {

ThreadPool::~ThreadPool() {
  const absl::MutexLock lock(mutex_);
  ending_ = true;
  has_work_.SignalAll();
  const auto all_ended = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return threads_.empty(); };
  mutex_.Await(absl::Condition(&all_ended));
}

void ThreadPool::Post(absl::AnyInvocable<void()> work) {
  const absl::MutexLock lock(mutex_);
  waiting_.push_back(std::move(work));
  if (std::ssize(waiting_) > idle_ && std::ssize(threads_) < max_threads_) {
    threads_.emplace_back([this] { Work(); });
  }
  has_work_.Signal();
}

void ThreadPool::Work() {
  std::jthread previous;  // Joined after the lock is released.
  const absl::MutexLock lock(mutex_);
  for (bool timed_out = false; !waiting_.empty() || !(ending_ || timed_out);) {
    if (waiting_.empty()) {
      ++idle_;
      timed_out = has_work_.WaitWithTimeout(&mutex_, absl::Seconds(2));
      --idle_;
      continue;
    }
    absl::AnyInvocable<void()> work = std::move(waiting_.front());
    waiting_.pop_front();
    mutex_.unlock();
    work();
    work = nullptr;  // Its destructor may post more.
    mutex_.lock();
    timed_out = false;
  }
  const auto self = std::ranges::find(threads_, std::this_thread::get_id(), &std::jthread::get_id);
  previous = std::exchange(ended_, std::move(*self));
  threads_.erase(self);
}

}  // namespace assay
