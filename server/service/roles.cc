#include "server/service/roles.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace assay {
namespace {

constexpr std::array<std::string_view, 4> kRoleNames = {"monitor", "submit", "judge", "admin"};

// The least role for each. A judge may do all that a monitor and a submitter may.
constexpr auto kLeastRoles = std::to_array<std::pair<std::string_view, Role>>({
    {"GradeOutput", Role::kJudge},
    {"BatchGradeOutputs", Role::kJudge},
    {"CompareOutput", Role::kJudge},
    {"CreateUpload", Role::kJudge},
    {"Solve", Role::kJudge},
    {"Generate", Role::kJudge},
    {"Stress", Role::kJudge},
    {"Hack", Role::kJudge},
    {"ListTests", Role::kJudge},
    {"GetTest", Role::kJudge},
    {"ListProblems", Role::kSubmit},
    {"GetProblem", Role::kSubmit},
    {"CreateSubmission", Role::kSubmit},
    {"WatchSubmission", Role::kSubmit},
    {"WaitSubmission", Role::kSubmit},
    {"CancelSubmission", Role::kSubmit},
    {"GetSubmission", Role::kSubmit},
    {"ListSubmissions", Role::kSubmit},
    {"BatchGetSubmissions", Role::kSubmit},
    {"WatchChanges", Role::kSubmit},
    {"RunProgram", Role::kSubmit},
    {"ListTimings", Role::kMonitor},
    {"GetHost", Role::kMonitor},
});

std::string_view RoleName(Role role) { return kRoleNames[static_cast<size_t>(role)]; }

}  // namespace

absl::StatusOr<Role> ParseRole(std::string_view text) {
  const auto* found = std::ranges::find(kRoleNames, text);
  if (found != kRoleNames.end()) return static_cast<Role>(found - kRoleNames.begin());
  return absl::InvalidArgumentError("the role must be one of " + absl::StrJoin(kRoleNames, ", "));
}

Role LeastRoleFor(std::string_view method) {
  const auto* listed =
      std::ranges::find(kLeastRoles, method, [](auto& entry) { return entry.first; });
  return listed == kLeastRoles.end() ? Role::kAdmin : listed->second;
}

absl::Status CheckPermission(Role role, Role least, std::string_view method) {
  if (role == least || (role > least && role >= Role::kJudge)) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(method, " needs the role ", RoleName(least),
                                                  ", and this token has ", RoleName(role)));
}

}  // namespace assay
