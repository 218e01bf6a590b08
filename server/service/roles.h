// Which role may call which method.

#ifndef SERVER_SERVICE_ROLES_H_
#define SERVER_SERVICE_ROLES_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/service/caller.h"

namespace assay {

// The error does not quote `text`, which may be a token in the wrong column.
absl::StatusOr<Role> ParseRole(std::string_view text);

// For a method of the protos. One that is not listed needs an admin.
Role LeastRoleFor(std::string_view method);

// PERMISSION_DENIED, unless the role is enough.
absl::Status CheckPermission(Role role, Role least, std::string_view method);

}  // namespace assay

#endif  // SERVER_SERVICE_ROLES_H_
