#ifndef SERVER_HARDEN_NEW_INPUTS_H_
#define SERVER_HARDEN_NEW_INPUTS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/harden/subject.h"
#include "server/inputs/draw_input.h"
#include "server/inputs/shape.h"

namespace assay {

// Learns the format of the problem's inputs from its tests and its generator, until `deadline`.
absl::StatusOr<std::optional<Shape>> LearnInputShape(const HardenJob& job, absl::Time deadline);

struct NewInput {
  Case test;
  // Set if the generator made it.
  std::optional<Recipe> recipe;
};

// Valid inputs that have not come before, with their answers: the generator's, and small and large
// ones that are drawn by the shape. Generators for stress tests make only small ones. Thread-safe.
class NewInputs {
 public:
  enum Stream { kGenerated, kSmall, kLarge };

  // `shape` may be null. `reference_time` is the most that the reference may need.
  NewInputs(const HardenJob& job, const Shape* shape, absl::Duration reference_time);

  // The stream that has had the least time, unless all have run dry.
  std::optional<Stream> NextStream();
  void Charge(Stream stream, absl::Duration time);
  // Nothing if this try gave no usable input.
  absl::StatusOr<std::optional<NewInput>> Take(Stream stream);

  int64_t count();
  // For Hardening.notes.
  std::vector<std::string> Notes();

 private:
  struct Progress {
    bool is_dry = false;
    int64_t tries = 0;
    int64_t taken = 0;
    int misses_in_a_row = 0;
    absl::Duration time;
  };

  absl::StatusOr<NewInput> Generate(int64_t number);
  absl::StatusOr<NewInput> Draw(DrawStyle style);
  // ALREADY_EXISTS for an input that has come before.
  absl::StatusOr<Case> SolveIfNew(std::string input, absl::Duration patience);

  const HardenJob& job_;
  const Shape* const shape_;
  const absl::Duration reference_time_;
  absl::Mutex mutex_;
  std::array<Progress, 3> streams_ ABSL_GUARDED_BY(mutex_);
  std::unordered_set<size_t> seen_ ABSL_GUARDED_BY(mutex_);
  // Drawn inputs that the validator refused.
  int64_t invalid_count_ ABSL_GUARDED_BY(mutex_) = 0;
  // Inputs on which the jury's own programs failed, and the first such failure.
  int64_t unusable_count_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status unusable_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace assay

#endif  // SERVER_HARDEN_NEW_INPUTS_H_
