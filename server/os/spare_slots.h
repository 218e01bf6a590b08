#ifndef SERVER_OS_SPARE_SLOTS_H_
#define SERVER_OS_SPARE_SLOTS_H_

#include <atomic>

namespace assay {

// Counts the slots that no job has a claim on, so that a job can borrow them. Thread-safe.
class SpareSlots {
 public:
  explicit SpareSlots(int slots) : spare_(slots) {}

  // For a job that starts. It gets its slot even if none is spare.
  void Take() { --spare_; }
  bool TryBorrow() {
    return ChangeIf(-1, [](int spare) { return spare > 0; });
  }
  void GiveBack() { ++spare_; }
  // Gives a borrowed slot back if a job that has started meanwhile needs it.
  bool GiveBackIfNeeded() {
    return ChangeIf(1, [](int spare) { return spare < 0; });
  }

 private:
  bool ChangeIf(int change, bool (*holds)(int)) {
    for (int spare = spare_; holds(spare);) {
      if (spare_.compare_exchange_weak(spare, spare + change)) return true;
    }
    return false;
  }

  std::atomic<int> spare_;
};

}  // namespace assay

#endif  // SERVER_OS_SPARE_SLOTS_H_
