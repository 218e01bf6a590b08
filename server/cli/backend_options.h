#ifndef SERVER_CLI_BACKEND_OPTIONS_H_
#define SERVER_CLI_BACKEND_OPTIONS_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/cli/session.h"
#include "server/service/backend.h"

namespace assay {

// What the common options and the environment say about the services of this process.
absl::StatusOr<Backend::Options> BackendOptions(const CommonOptions& common);

// For the commands that work on the records themselves, and so refuse --server.
absl::StatusOr<Storage::Options> StorageOptions(const CommonOptions& common);
// The same for one place, where --data alone outranks $ASSAY_DATABASE. It must have records.
absl::StatusOr<Storage::Options> ExistingStorage(const CommonOptions& common);
// So that a mistyped folder does not pass for an empty one.
absl::Status RequireRecords(const Path& folder);

}  // namespace assay

#endif  // SERVER_CLI_BACKEND_OPTIONS_H_
