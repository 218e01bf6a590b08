// A task's source code and files.

#ifndef SERVER_TASK_CODE_H_
#define SERVER_TASK_CODE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/os/stop_token.h"
#include "server/sandbox/run.h"
#include "server/sandbox/runner.h"
#include "server/task/test.h"

namespace assay {

// One of a task's programs, as source code.
struct Code {
  // The file of results that a testlib checker or interactor can be asked for. A plain one holds
  // only the message.
  enum class Report { kNone, kPlain, kXml };

  // Its path in the package: a file or a folder.
  std::string name;
  // By the name that each has when it is compiled.
  std::map<std::string, StoredFile> files;
  // The file to start from, if that is known.
  std::string main;
  // On the JVM, the class to start from, if the package names one.
  std::string main_class;
  // The first of these that works here is used. Without any, the extensions choose.
  std::vector<std::string> languages;
  // Such as "c++17". The first under which it compiles is used. "" is the language's own.
  std::vector<std::string> standards = {""};
  // Files that lie beside it and are not given to the compiler.
  std::map<std::string, StoredFile> resources;
  // Whether it is compiled with the task's harness, as a contestant's program is.
  bool takes_harness = false;
  Report report = Report::kNone;
  // Whether it takes testlib's --testset and --group, as a checker.
  bool takes_group = false;
  // Whether the task is whole without it, as it is without a generator whose tests are stored.
  bool is_optional = false;
};

inline constexpr std::string_view kSeedMark = "{seed}";

// The jury's programs that are compiled and run in the sandbox.
struct JuryPrograms {
  // How they take their arguments and give their results.
  enum class Convention { kKattis, kTestlib, kCms };
  // What follows a program's first run on a test, besides the passes that a Kattis checker asks
  // for.
  enum class SecondRun {
    kNone,
    // It runs on what the interactor wrote.
    kAlone,
    // It talks with the interactor, whose input is what that wrote.
    kInteractive,
    // Both runs get their number and the path of a file, which the first writes and the second
    // reads.
    kSharingFile,
  };

  // The programs without which there is no verdict.
  std::vector<Code> Deciding() const;
  // The validators, the deciding programs and the generators that are not optional.
  std::vector<Code> AllButReferences() const;
  std::vector<ValidatorCall> ValidatorCallsFor(const TestSettings& settings) const;

  Convention convention = Convention::kTestlib;
  // All must accept.
  std::vector<Code> validators;
  std::vector<Code> checkers;
  // By CMS's convention it is a manager, which talks with `copies`.
  std::optional<Code> interactor;
  Copies copies;
  SecondRun second_run = SecondRun::kNone;
  // Kattis's: it gives a group's result.
  std::optional<Code> grader;
  // Polygon's: it gives the score of the whole.
  std::optional<Code> scorer;
  std::optional<Code> static_validator;
  // Whether a testlib checker's points are a percentage of the test's.
  bool points_are_percent = false;
  // Whether checkers get the answer and the output without whitespace at the ends of lines.
  bool trims_for_checkers = false;
  // The first that compiles here gives the answers that are not stored.
  std::vector<Code> references;
  std::vector<Code> generators;
  // These go around what a generator prints.
  std::string input_header;
  std::string input_footer;
  // Each makes a new input from a seed, which replaces kSeedMark in its arguments, or else is put
  // after them. From small inputs to large.
  std::vector<GeneratorCall> seeded_calls;
  // For each run of any of these programs.
  RunLimits limits = {.cpu_time = absl::Seconds(60),
                      .wall_time = absl::Seconds(120),
                      .memory_bytes = 2048 * kMiB,
                      .output_bytes = 256 * kMiB};
};

// Texts to replace in a task's source code and settings, such as "{{max_n}}".
using Constants = std::map<std::string, std::string>;

absl::StatusOr<std::string> WithConstants(std::string_view text, const Constants& constants);

// Opens the files of one revision, whatever has become of the package since. Thread-safe.
class TaskFiles {
 public:
  virtual ~TaskFiles() = default;
  virtual absl::StatusOr<Content> Open(const StoredFile& file, const StopToken& stop) = 0;
};

}  // namespace assay

#endif  // SERVER_TASK_CODE_H_
