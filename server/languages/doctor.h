#ifndef SERVER_LANGUAGES_DOCTOR_H_
#define SERVER_LANGUAGES_DOCTOR_H_

#include "assay/v1/judge_service.pb.h"
#include "server/languages/toolchains.h"

namespace assay {

// Starts the sandbox and self-tests every language. The only error is being stopped.
absl::StatusOr<v1::Host> ExamineHost(Toolchains& toolchains, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_LANGUAGES_DOCTOR_H_
