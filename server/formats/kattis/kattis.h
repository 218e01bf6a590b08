// The Kattis problem package format.

#ifndef SERVER_FORMATS_KATTIS_KATTIS_H_
#define SERVER_FORMATS_KATTIS_KATTIS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/formats/package_files.h"
#include "server/formats/settings.h"
#include "server/task/task.h"

namespace assay {

// A fault of the package is INVALID_ARGUMENT, with the file and the cause.
absl::StatusOr<Task> ReadKattis(PackageFiles& files);

// The rest is shared by the files of this folder.

// What problem.yaml says that bears on the rest of the package.
struct KattisDialect {
  // Or legacy-icpc. Otherwise it is 2025-09 or its draft.
  bool legacy = true;
  bool draft = false;
  bool scoring = false;
  bool interactive = false;
  bool multi_pass = false;
  bool submit_answer = false;
  // Whether a legacy package asks for its own output validator, and whether that gives scores.
  bool custom = false;
  bool validator_scores = false;
  bool minimises = false;
  std::vector<std::string> validator_flags;
  // The map `grading`, whose oldest keys override those of every testdata.yaml.
  Settings grading;
};

// Empty if there is no such file.
absl::StatusOr<Settings> ReadKattisSettings(PackageFiles& files, const std::string& name,
                                            Task& task);

// These read data/ and then submissions/, after the package's programs.
absl::Status ReadKattisTests(PackageFiles& files, const KattisDialect& dialect, Task& task);
absl::Status ReadKattisSolutions(PackageFiles& files, const KattisDialect& dialect, Task& task);
// Reads include/ as the task's harnesses, after its solutions.
absl::Status ReadIncludedFiles(PackageFiles& files, Task& task);
// Reads the commands of BAPCtools' generators.yaml that take a seed. The tests are stored, so a
// fault there only puts something into `left_out`.
void ReadSeededGenerators(PackageFiles& files, Task& task);

}  // namespace assay

#endif  // SERVER_FORMATS_KATTIS_KATTIS_H_
