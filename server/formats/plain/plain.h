// A folder of inputs and answers, and nothing that describes them.

#ifndef SERVER_FORMATS_PLAIN_PLAIN_H_
#define SERVER_FORMATS_PLAIN_PLAIN_H_

#include "server/formats/package_files.h"
#include "server/formats/plain/pairing.h"
#include "server/task/task.h"

namespace assay {

// Looks at no more than the first 2000 entries, in the folder and its own folders.
bool HasPairOfTestFiles(const Path& folder);

// Refuses a file without a partner, and what looks like part of a package.
absl::StatusOr<Pairing> FindPlainTests(const PackageFiles& files);

// 2 s and 256 MiB.
v1::Limits PlainTestsLimits();

absl::StatusOr<Task> ReadPlainTests(PackageFiles& files);

}  // namespace assay

#endif  // SERVER_FORMATS_PLAIN_PLAIN_H_
