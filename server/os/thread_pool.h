#ifndef SERVER_OS_THREAD_POOL_H_
#define SERVER_OS_THREAD_POOL_H_

#include <deque>
#include <list>
#include <thread>

#include "absl/functional/any_invocable.h"
#include "absl/synchronization/mutex.h"

namespace assay {

// Runs functions in order of arrival, on threads that start when needed and end when idle. Its
// users bound how many wait. Thread-safe.
class ThreadPool {
 public:
  explicit ThreadPool(int max_threads) : max_threads_(max_threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  // Finishes the functions that wait.
  ~ThreadPool();

  void Post(absl::AnyInvocable<void()> work);

 private:
  void Work();

  const int max_threads_;
  absl::Mutex mutex_;
  absl::CondVar has_work_;
  std::deque<absl::AnyInvocable<void()>> waiting_ ABSL_GUARDED_BY(mutex_);
  std::list<std::jthread> threads_ ABSL_GUARDED_BY(mutex_);
  // The last thread that ended, which the next one to end joins.
  std::jthread ended_ ABSL_GUARDED_BY(mutex_);
  int idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace assay

#endif  // SERVER_OS_THREAD_POOL_H_
