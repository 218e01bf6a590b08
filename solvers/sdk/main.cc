// A plugin's main loop.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/util/delimited_message_util.h"
#include "solvers/sdk/large_stack.h"
#include "solvers/sdk/protocol.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk {

// Null in a plugin that does not define it.
[[gnu::weak]] Macros DefineMacros();  // NOLINT(readability-redundant-declaration)

namespace {

// Returns whether the requests came to a proper end.
bool Serve(const Solver& solver, int input, int output) {
  const Macros macros = DefineMacros == nullptr ? solver.description().macros : DefineMacros();
  google::protobuf::io::FileInputStream requests(input);
  google::protobuf::io::FileOutputStream responses(output);
  while (true) {
    v1::SolverRequest request;
    bool ended = false;
    if (!google::protobuf::util::ParseDelimitedFromZeroCopyStream(&request, &requests, &ended)) {
      return ended;
    }
    if (!google::protobuf::util::SerializeDelimitedToZeroCopyStream(
            internal::Respond(solver, macros, request), &responses) ||
        !responses.Flush()) {
      return false;
    }
  }
}

}  // namespace
}  // namespace assay::sdk

int main() {
  if (isatty(STDIN_FILENO) != 0) {
    std::fputs("This is an Assay plugin. Try: assay verify PATH_OF_THIS_FILE\n", stderr);
    return 2;
  }

  // The channel moves to private descriptors, where a stray printf or scanf cannot touch it.
  const int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  const assay::sdk::Solver solver = assay::sdk::DefineSolver();
  // The server refuses a limit outside this range, in better words than a crash would.
  const size_t stack_mib = std::clamp(solver.description().memory_limit_mib, 8, 65'536);
  bool ended = false;
  assay::sdk::internal::RunOnLargeStack(stack_mib << 20,
                                        [&] { ended = assay::sdk::Serve(solver, input, output); });
  return ended ? 0 : 1;
}
