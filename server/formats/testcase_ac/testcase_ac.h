// The folders of the testcase.ac collection, as its testcase/FORMAT.en.md describes them.

#ifndef SERVER_FORMATS_TESTCASE_AC_TESTCASE_AC_H_
#define SERVER_FORMATS_TESTCASE_AC_TESTCASE_AC_H_

#include "server/formats/package_files.h"
#include "server/task/task.h"

namespace assay {

// A fault of the package is INVALID_ARGUMENT, with the file and the cause.
absl::StatusOr<Task> ReadTestcaseAc(PackageFiles& files);

}  // namespace assay

#endif  // SERVER_FORMATS_TESTCASE_AC_TESTCASE_AC_H_
