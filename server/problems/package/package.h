// What a loader makes of a package: plain data, the same for every format. Files are named by the
// hashes that PackageFiles::Use returns.

#ifndef SERVER_PROBLEMS_PACKAGE_PACKAGE_H_
#define SERVER_PROBLEMS_PACKAGE_PACKAGE_H_

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "server/problems/jury.h"
#include "server/problems/package/package_files.h"

namespace assay {

// How a package's programs take their arguments and give their results.
enum class Convention { kKattis, kTestlib };

// A call of a generator.
struct Command {
  // A position in Package::generators.
  size_t generator = 0;
  std::vector<std::string> arguments;
};

struct PackageTest {
  std::string name;
  // Without it, `command` prints the input.
  std::string input;
  Command command;
  // Without it, the reference solution gives the answer.
  std::string answer;
  TestSettings settings;
  bool is_sample = false;
};

struct PackageProbe {
  PackageTest test;
  // The other two fields of a Probe.
  std::optional<std::string> output;
  bool is_valid = false;
};

struct Package {
  static constexpr int kMaxTests = 10'000;

  // A loader sets the format, title, limits, comparison and scoring.
  v1::Problem description;
  Terms terms;

  std::vector<PackageTest> tests;
  std::vector<PackageProbe> probes;
  // For an input that is not one of the tests.
  TestSettings usual_settings;

  Convention convention = Convention::kTestlib;
  // All must accept.
  std::vector<Code> validators;
  std::vector<Code> checkers;
  std::optional<Code> interactor;
  std::optional<Code> grader;
  // Whether a testlib checker's points are a percentage of the test's.
  bool points_are_percent = false;
  // Whether checkers get the answer and the output without whitespace at the ends of lines.
  bool trims_for_checkers = false;
  // The first that compiles here gives the answers that the package lacks.
  std::vector<Code> references;
  std::vector<Code> generators;
  // Each makes a new input when a seed is put after its arguments. From small inputs to large.
  std::vector<Command> seeded_commands;
  // Replaced in the text of all these programs.
  std::map<std::string, std::string> constants;

  // For each run of one of them.
  RunLimits jury_limits = {.cpu_time = absl::Seconds(60),
                           .wall_time = absl::Seconds(120),
                           .memory_bytes = 2048 * kMiB,
                           .output_bytes = 256 * kMiB};
};

// The loaders. A fault of the package is INVALID_ARGUMENT, with the file and the cause.
absl::StatusOr<Package> ReadKattis(PackageFiles& files);
absl::StatusOr<Package> ReadPolygon(PackageFiles& files);
absl::StatusOr<Package> ReadTestcaseAc(PackageFiles& files);

inline absl::StatusOr<std::string> WithConstants(std::string_view text, const Package& package) {
  size_t longest = 0;
  for (const auto& [name, value] : package.constants) longest = std::max(longest, value.size());
  if (std::ranges::count(text, '{') / 2 * longest > 64 * kMiB) {
    return absl::InvalidArgumentError("its constants could add more than the limit of 64 MiB");
  }
  return absl::StrReplaceAll(text, package.constants);
}

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_PACKAGE_H_
