#include "server/harden/new_inputs.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/inputs/learn_shape.h"
#include "server/task/subtasks.h"
#include "server/text/counted.h"
#include "server/text/escape.h"

namespace assay {

namespace {

constexpr int64_t kLargestExample = 32 << 10;
constexpr size_t kExamplesOfEachKind = 10;
// For the validator, and for what the sandbox adds to a run.
constexpr absl::Duration kJuryPatience = absl::Seconds(3);

DrawStyle SmallStyle(uint64_t seed) {
  ValueDrawer random(seed);
  constexpr auto kSizes = std::to_array<int64_t>({2, 4, 6, 10, 10, 20, 50, 200});
  DrawStyle style = {.seed = seed + 1,
                     .size = kSizes[random.Between(0, kSizes.size() - 1)],
                     .cases = random.OneIn(2) ? 1 : 30};
  if (random.OneIn(2)) style.spread = random.AnySpread();
  return style;
}

// The first ones have every size at its limit, with each of the spreads.
DrawStyle LargeStyle(uint64_t seed, int64_t number, const Shape& shape) {
  ValueDrawer random(seed);
  DrawStyle style = {.seed = seed + 1,
                     .size = kLargestDrawnSize,
                     .is_full = number < kSpreadCount || random.OneIn(3)};
  if (number < kSpreadCount || random.OneIn(2))
    style.spread = static_cast<Spread>(number % kSpreadCount);
  if (shape.cases != Shape::Cases::kOne && number % 2 == 1) {
    style.cases = kLargestDrawnSize;
    style.is_full = number < kSpreadCount / 2;
    if (!style.is_full) style.size = 10;
    if (!style.is_full) style.spread.reset();
  }
  return style;
}

// The most that any count of the shape may be.
int64_t LargestCount(const Shape& shape, size_t first_field, size_t end_field) {
  int64_t largest = 1;
  for (size_t i = first_field; i < end_field; ++i) {
    const Field& field = shape.fields[i];
    if ((field.is_count || field.kind == Field::Kind::kWord) && field.bounds.high < kLargestInteger)
      largest = std::max(largest, field.bounds.high);
  }
  return largest;
}

}  // namespace

absl::StatusOr<std::optional<Shape>> LearnInputShape(const HardenJob& job, absl::Time deadline) {
  if (!job.task().has_validator) return std::nullopt;
  const auto validate =
      [&](const std::string& input) -> absl::StatusOr<std::optional<std::string>> {
    if (absl::Now() > deadline) return absl::DeadlineExceededError("");
    absl::Status status = job.inputs.Validate(input, kJuryPatience);
    if (IsTransient(status)) return status;
    return status.ok() ? std::nullopt : std::optional(std::string(status.message()));
  };
  std::vector<std::string> examples;
  const auto add = [&](std::string input) {
    const bool is_new =
        std::ssize(input) <= kLargestExample && std::ranges::count(examples, input) == 0;
    if (is_new && job.inputs.Validate(input, kJuryPatience).ok())
      examples.push_back(std::move(input));
  };
  const size_t small_tests = std::ranges::count_if(
      job.tests, [](auto& test) { return test.input.Size() <= kLargestExample; });
  for (size_t i = 0; i < small_tests; i += (small_tests / kExamplesOfEachKind) + 1) {
    ASSIGN_OR_RETURN(std::string input, job.tests[i].input.Read(kLargestExample));
    add(std::move(input));
  }
  for (size_t i = 0; job.task().has_generator && i < kExamplesOfEachKind && absl::Now() < deadline;
       ++i) {
    if (absl::StatusOr<Generated> made =
            job.inputs.Generate(NthRecipe(job.seed, static_cast<int64_t>(i) * 3));
        made.ok())
      add(std::move(made->input));
  }
  std::optional<Shape> shape = LearnShape(examples, validate);
  RETURN_IF_ERROR(job.stop().Check());
  return shape;
}

NewInputs::NewInputs(const HardenJob& job, const Shape* shape, absl::Duration reference_time)
    : job_(job), shape_(shape), reference_time_(reference_time) {
  streams_[kGenerated].is_dry = !job.task().has_generator;
  streams_[kSmall].is_dry = streams_[kLarge].is_dry = shape == nullptr;
}

std::optional<NewInputs::Stream> NewInputs::NextStream() {
  const absl::MutexLock lock(mutex_);
  // Large inputs are so much slower that they get twice the time.
  const auto turn = [&](Stream stream) ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return std::pair(streams_[stream].is_dry, streams_[stream].time / (stream == kLarge ? 2 : 1));
  };
  Stream next = kLarge;
  for (const Stream stream : {kSmall, kGenerated}) {
    if (turn(stream) <= turn(next)) next = stream;
  }
  return streams_[next].is_dry ? std::nullopt : std::optional(next);
}

void NewInputs::Charge(Stream stream, absl::Duration time) {
  const absl::MutexLock lock(mutex_);
  streams_[stream].time += time;
}

absl::StatusOr<std::optional<NewInput>> NewInputs::Take(Stream stream) {
  mutex_.lock();
  const int64_t number = streams_[stream].tries++;
  mutex_.unlock();
  const uint64_t seed = job_.seed + (4 * number) + stream;
  absl::StatusOr<NewInput> input =
      stream == kGenerated
          ? Generate(number)
          : Draw(stream == kSmall ? SmallStyle(seed) : LargeStyle(seed, number, *shape_));
  if (IsTransient(input.status())) return input.status();

  const absl::MutexLock lock(mutex_);
  Progress& progress = streams_[stream];
  if (input.ok()) {
    ++progress.taken;
    progress.misses_in_a_row = 0;
    return *std::move(input);
  }
  constexpr int kMostMisses = 300;
  progress.is_dry |= ++progress.misses_in_a_row >= kMostMisses;
  if (stream != kGenerated && absl::IsInvalidArgument(input.status())) ++invalid_count_;
  // A drawn input is only a guess, so it is nobody's fault if that is not valid.
  if (!absl::IsAlreadyExists(input.status()) &&
      (stream == kGenerated || !absl::IsInvalidArgument(input.status()))) {
    ++unusable_count_;
    unusable_.Update(input.status());
  }
  return std::nullopt;
}

absl::StatusOr<NewInput> NewInputs::Generate(int64_t number) {
  const Recipe recipe = NthRecipe(job_.seed, number);
  ASSIGN_OR_RETURN(Generated made, job_.inputs.Generate(recipe));
  ASSIGN_OR_RETURN(Case test, SolveIfNew(std::move(made.input), absl::InfiniteDuration()));
  return NewInput{.test = std::move(test), .recipe = recipe};
}

// What is too large for the validator, for a file or for the reference is tried smaller.
absl::StatusOr<NewInput> NewInputs::Draw(DrawStyle style) {
  const size_t own_fields = shape_->cases == Shape::Cases::kOne ? 0 : 1;
  style.cases = std::min(style.cases, LargestCount(*shape_, 0, own_fields));
  style.size = std::min(style.size, LargestCount(*shape_, own_fields, shape_->fields.size()));
  absl::Status failure = absl::InvalidArgumentError("nothing fits the shape");
  constexpr int kMostSolved = 3;
  constexpr int64_t kNotLarge = 200;
  for (int solved = 0; solved < kMostSolved;) {
    RETURN_IF_ERROR(job_.stop().Check());
    if (std::optional<std::string> input = DrawInput(*shape_, style)) {
      ++solved;
      absl::StatusOr<Case> test =
          SolveIfNew(*std::move(input), (2 * reference_time_) + kJuryPatience);
      if (test.ok()) return NewInput{.test = *std::move(test)};
      failure = test.status();
      if (IsTransient(failure) || absl::IsAlreadyExists(failure)) break;
    }
    if (std::max(style.cases, style.size) <= kNotLarge) break;
    int64_t& larger = style.cases > style.size ? style.cases : style.size;
    larger /= solved == 0 ? 2 : 4;
  }
  return failure;
}

absl::StatusOr<Case> NewInputs::SolveIfNew(std::string input, absl::Duration patience) {
  const size_t hash = std::hash<std::string>()(input);
  if (const absl::MutexLock lock(mutex_); !seen_.insert(hash).second)
    return absl::AlreadyExistsError("");
  ASSIGN_OR_RETURN(Case test, job_.inputs.Solve(std::move(input), nullptr, patience));
  if (test.reference_time.value_or(absl::ZeroDuration()) > reference_time_)
    return ProblemError("the reference needs more than half of the time limit");
  RETURN_IF_ERROR(RequireSubtask(job_.task(), {.input = test.input}, job_.stop()));
  return test;
}

int64_t NewInputs::count() {
  const absl::MutexLock lock(mutex_);
  return streams_[kGenerated].taken + streams_[kSmall].taken + streams_[kLarge].taken;
}

std::vector<std::string> NewInputs::Notes() {
  const absl::MutexLock lock(mutex_);
  std::vector<std::string> notes;
  if (!job_.task().has_generator) notes.emplace_back("the problem has no generator");
  if (streams_[kSmall].taken + streams_[kLarge].taken == 0) {
    notes.push_back(absl::StrCat("no inputs of other sizes or values were made, because ",
                                 job_.task().has_validator ? "their format could not be guessed"
                                                           : "the problem has no validator"));
  } else if (invalid_count_ > 2 * (streams_[kSmall].taken + streams_[kLarge].taken)) {
    notes.emplace_back(
        "the validator refused most inputs of other sizes or values, so slow programs may have "
        "been missed");
  }
  if (unusable_count_ > 0) {
    notes.push_back(absl::StrCat(Counted(unusable_count_, "input"),
                                 " could not be used, the first because ",
                                 Printable(unusable_.message())));
  }
  return notes;
}

}  // namespace assay
