#ifndef SERVER_OS_PARALLEL_H_
#define SERVER_OS_PARALLEL_H_

#include <algorithm>
#include <cstdint>
#include <thread>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace assay {

// Calls `work` with 0, 1, 2 and so on below `count`, on up to `threads` threads. No call starts
// after one has failed, and the failure with the lowest number is returned.
inline absl::Status ForEachInParallel(int64_t count, int threads,
                                      absl::FunctionRef<absl::Status(int64_t)> work) {
  absl::Mutex mutex;
  int64_t next = 0;
  absl::Status failure;
  const auto take_turns = [&] {
    const absl::MutexLock lock(mutex);
    while (next < count) {
      const int64_t number = next++;
      mutex.unlock();
      absl::Status status = work(number);
      mutex.lock();
      if (status.ok() || number >= count) continue;
      count = number;
      failure = std::move(status);
    }
  };
  std::vector<std::jthread> others(std::max<int64_t>(std::min<int64_t>(threads, count) - 1, 0));
  for (std::jthread& other : others) other = std::jthread(take_turns);
  take_turns();
  others.clear();
  return failure;
}

}  // namespace assay

#endif  // SERVER_OS_PARALLEL_H_
