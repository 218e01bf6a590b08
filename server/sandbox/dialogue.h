#ifndef SERVER_SANDBOX_DIALOGUE_H_
#define SERVER_SANDBOX_DIALOGUE_H_

#include <set>

#include "server/os/stop_token.h"
#include "server/sandbox/sandbox.h"

namespace assay {

struct Dialogue {
  RunResult guest;
  RunResult host;
  // Whether the host ended on what the guest had written, and not because the guest was gone.
  bool host_decided = false;
};

// Runs two programs in one slot, each reading what the other writes. The result depends on what
// they say, never on which is scheduled first:
//
// - Neither ever gets SIGPIPE.
// - The host sees the end of its input only when the guest has ended and the host has read all that
//   came and waits for more. If the host ends before that, it has decided.
// - When the host ends with one of `approvals` as its exit code, the guest sees the end of its
// input and
//   runs on. When the host ends in any other way, the guest is killed.
absl::StatusOr<Dialogue> RunDialogue(Sandbox& sandbox, const RunSpec& guest, const RunSpec& host,
                                     const std::set<int>& approvals, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_SANDBOX_DIALOGUE_H_
