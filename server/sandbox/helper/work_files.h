#ifndef SERVER_SANDBOX_HELPER_WORK_FILES_H_
#define SERVER_SANDBOX_HELPER_WORK_FILES_H_

#include "server/os/fd.h"

namespace assay::box {

// Creates the files of `archive` (see WorkFileHeader), with their folders, in the working folder.
void UnpackWorkFiles(const Fd& archive);

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_WORK_FILES_H_
