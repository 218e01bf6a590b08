#ifndef SERVER_CLI_BACKEND_OPTIONS_H_
#define SERVER_CLI_BACKEND_OPTIONS_H_

#include "absl/status/statusor.h"
#include "server/cli/session.h"
#include "server/service/backend.h"
namespace assay {

// What the common options and the environment say about the services of this process.
absl::StatusOr<Backend::Options> BackendOptions(const CommonOptions& common);

}  // namespace assay

#endif  // SERVER_CLI_BACKEND_OPTIONS_H_
