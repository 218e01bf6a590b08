#ifndef SERVER_SANDBOX_TRUSTED_INTERACTION_H_
#define SERVER_SANDBOX_TRUSTED_INTERACTION_H_

#include "server/sandbox/runner.h"
#include "server/sandbox/sandbox.h"

namespace assay {

// The implementation of Runner::InteractWithTrusted.
absl::StatusOr<RunResult> RunTrustedInteraction(Sandbox& sandbox, const RunSpec& program,
                                                TrustedInteractor interactor,
                                                const StopToken& stop);

}  // namespace assay

#endif  // SERVER_SANDBOX_TRUSTED_INTERACTION_H_
