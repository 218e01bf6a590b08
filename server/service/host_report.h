#ifndef SERVER_SERVICE_HOST_REPORT_H_
#define SERVER_SERVICE_HOST_REPORT_H_

#include "assay/v1/judge_service.pb.h"
#include "server/languages/toolchains.h"
#include "server/sandbox/sandbox.h"

namespace assay {

// Starts the sandbox and self-tests every language. The only error is being stopped.
absl::StatusOr<v1::Host> ExamineHost(Sandbox& sandbox, const HostTools& tools,
                                     const StopToken& stop);

}  // namespace assay

#endif  // SERVER_SERVICE_HOST_REPORT_H_
