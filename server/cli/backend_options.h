#ifndef SERVER_CLI_BACKEND_OPTIONS_H_
#define SERVER_CLI_BACKEND_OPTIONS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/cli/session.h"
#include "server/service/backend.h"

namespace assay {

// What the common options and the environment say about the services of this process.
absl::StatusOr<Backend::Options> BackendOptions(const CommonOptions& common);

// For the commands that work on the records themselves, and so refuse --server.
absl::StatusOr<Store::Options> StoreOptions(const CommonOptions& common);
// Does not take a mistyped folder for an empty one.
absl::StatusOr<std::unique_ptr<Store>> OpenExisting(const Store::Options& options);

}  // namespace assay

#endif  // SERVER_CLI_BACKEND_OPTIONS_H_
