// The Kattis problem package format.

#ifndef SERVER_FORMATS_KATTIS_KATTIS_H_
#define SERVER_FORMATS_KATTIS_KATTIS_H_

#include <string>
#include <vector>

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
  bool scoring = false;
  // Whether a legacy output validator gives scores.
  bool validator_scores = false;
  bool minimises = false;
  std::vector<std::string> validator_flags;
};

// Empty if there is no such file.
absl::StatusOr<Settings> ReadKattisSettings(PackageFiles& files, const std::string& name,
                                            const Task& task);

// ReadCode, with the format's rules for Python.
absl::StatusOr<Code> ReadKattisCode(PackageFiles& files, const std::string& name);

// These read data/ and then submissions/, after the package's programs.
absl::Status ReadKattisTests(PackageFiles& files, const KattisDialect& dialect, Task& task);
absl::Status ReadKattisSolutions(PackageFiles& files, const KattisDialect& dialect, Task& task);

// The id here of one of the format's languages.
std::vector<std::string> KattisLanguages(const std::string& code);

}  // namespace assay

#endif  // SERVER_FORMATS_KATTIS_KATTIS_H_
