#ifndef SERVER_JURY_SANDBOXED_JURY_H_
#define SERVER_JURY_SANDBOXED_JURY_H_

#include <memory>

#include "server/languages/toolchains.h"
#include "server/task/task.h"

namespace assay {

// The jury of a task whose code is `task.programs`. Nothing is compiled before it is needed.
std::shared_ptr<Jury> MakeSandboxedJury(const Task& task, const HostTools& host);

}  // namespace assay

#endif  // SERVER_JURY_SANDBOXED_JURY_H_
