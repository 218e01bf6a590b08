#ifndef SOLVERS_SDK_CHILD_PROCESS_H_
#define SOLVERS_SDK_CHILD_PROCESS_H_

#include "absl/functional/function_ref.h"
#include "google/protobuf/message_lite.h"

namespace assay::sdk::internal {

// Calls `fill` in a copy of this process, and takes from there only what it put into `result`. If
// the copy ends before that, this process ends in the same way.
void FillInChildProcess(google::protobuf::MessageLite& result, absl::FunctionRef<void()> fill);

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_CHILD_PROCESS_H_
