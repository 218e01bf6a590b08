// A task's tests, as they are declared and as they are run.

#ifndef SERVER_TASK_TEST_H_
#define SERVER_TASK_TEST_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/time/time.h"
#include "assay/v1/comparison.pb.h"
#include "server/text/content.h"

namespace assay {

// A file of a task, which TaskFiles opens.
struct StoredFile {
  std::string hash;

  bool operator==(const StoredFile&) const = default;
};

// A call of one of the jury's generator programs.
struct GeneratorCall {
  // A position in JuryPrograms::generators.
  size_t generator = 0;
  std::vector<std::string> arguments;
  // If set, the input is not what it prints but the file of this name that it writes.
  std::string file;
  // Whether it may print the input all the same.
  bool may_print = false;
};

// A call of one of the jury's validators.
struct ValidatorCall {
  // A position in JuryPrograms::validators.
  size_t validator = 0;
  std::vector<std::string> arguments;

  bool operator==(const ValidatorCall&) const = default;
};

// A generator's random choices, as solver.proto describes them.
using Draws = std::vector<uint64_t>;

// The size at which a generator may make anything that the problem allows.
inline constexpr int kFullSize = 100;

// The fields of a SolverRequest.Generate.
struct Recipe {
  uint64_t seed = 0;
  int size = kFullSize;
  bool record = false;
  const Draws* replay = nullptr;
  std::string test;
};

// What may differ between the tests of a task.
struct TestSettings {
  enum class Points { kIgnored, kForbidden, kOptional, kRequired };

  static const TestSettings& Default() {
    static const auto* const kDefault = new TestSettings();
    return *kDefault;
  }

  // For the contestant's program.
  std::vector<std::string> arguments;
  std::vector<std::string> checker_arguments;
  // By the validator's name, or under "" for all.
  std::map<std::string, std::vector<std::string>> validator_arguments;
  // If set, only these calls are made, in place of one of each validator.
  std::optional<std::vector<ValidatorCall>> validator_calls;
  // Whether the static validator reads the program's source, and the program does not run.
  bool is_static = false;
  // These multiply the problem's limits.
  double time_factor = 1;
  double memory_factor = 1;
  // Overrides the problem's comparison.
  std::optional<v1::Comparison> comparison;
  // What becomes of the points that a checker gives.
  Points points = Points::kIgnored;
  // Whether a score may be negative, and one that comes with a rejection is ignored. Otherwise both
  // are the jury's error.
  bool has_legacy_scores = false;
  std::optional<double> full_score;
  // Whether less than full points is a wrong answer, and the result has no score.
  bool is_pass_fail = false;
  // Scales the checker's points, for a test whose score stands for its whole group's.
  double score_factor = 1;
  // What a scorer is told of the test's place: its number, its testset and its group.
  std::vector<std::string> place;
};

// Where a test's data comes from. Jury::MakeTest turns it into a Case.
struct Test {
  std::string name;
  std::variant<StoredFile, Content, GeneratorCall, Recipe> input;
  // Without it, the reference solution gives the answer.
  std::optional<StoredFile> answer;
  // An answer that an operator gave with the input, which is then a Content. The jury sees neither.
  std::optional<Content> given_answer;
  // The SHA-256 that a generated input and its answer must have. Empty for any.
  std::string input_hash;
  std::string answer_hash;
  // For the working folder of the program and the validators.
  std::map<std::string, StoredFile> files;
  TestSettings settings;
  // Whether an operator added its input, which a later validator may reject.
  bool is_added = false;
  bool is_sample = false;
  // Its position in `description.samples`, if it is shown there.
  std::optional<int> sample_position;
  // What a sample shows in place of its own files.
  std::optional<StoredFile> shown_input;
  std::optional<StoredFile> shown_answer;
  // Index of the first test with identical data and settings, so that duplicates run once.
  std::optional<int> duplicate_of;
};

// A valid input with its reference answer. It must not outlive its task.
struct Case {
  // Empty if it is not one of the task's tests.
  std::string name;
  Content input;
  Content answer;
  // As in Test.
  std::map<std::string, Content> files;
  // Set if checkers get the answer in another form.
  std::optional<Content> answer_for_checkers;
  // Unknown when the answer is a stored one.
  std::optional<absl::Duration> reference_time;
  const TestSettings* settings = &TestSettings::Default();
  // Whether the input came with other empty lines than the validator would give it.
  bool had_other_lines = false;
  // Whether to record an interaction even where that slows it.
  bool wants_transcript = false;
  // In the second of two runs, what the first has passed on.
  std::optional<Content> relayed;
  // The files that the checker left after the pass before this one, by name.
  std::shared_ptr<const std::map<std::string, std::string>> checker_files;
};

}  // namespace assay

#endif  // SERVER_TASK_TEST_H_
