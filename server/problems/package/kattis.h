// The parts of the loader for the Kattis problem package format.

#ifndef SERVER_PROBLEMS_PACKAGE_KATTIS_H_
#define SERVER_PROBLEMS_PACKAGE_KATTIS_H_

#include <string>
#include <vector>

#include "server/problems/package/package.h"
#include "server/problems/package/settings.h"

namespace assay {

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
                                            const Package& package);

// ReadCode, with the format's rules for Python.
absl::StatusOr<Code> ReadKattisCode(PackageFiles& files, const std::string& name);

// These read data/ and then submissions/, after the package's programs.
absl::Status ReadKattisTests(PackageFiles& files, const KattisDialect& dialect, Package& package);
absl::Status ReadKattisSolutions(PackageFiles& files, const KattisDialect& dialect,
                                 Package& package);

// The id here of one of the format's languages.
std::vector<std::string> KattisLanguages(const std::string& code);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_KATTIS_H_
