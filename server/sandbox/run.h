// What to run in the sandbox, and the facts that come back. Verdicts are drawn elsewhere.

#ifndef SERVER_SANDBOX_RUN_H_
#define SERVER_SANDBOX_RUN_H_

#include <sys/wait.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "server/os/file.h"
#include "server/sandbox/protocol.h"

namespace assay {

using Limit = box::Limit;

// For all of a run's processes together.
struct RunLimits {
  absl::Duration cpu_time = absl::Seconds(1);
  absl::Duration wall_time = absl::Seconds(3);
  // Files in /tmp count too.
  int64_t memory_bytes = 256 * kMiB;
  // For stdout. Stderr may have 64 MiB more.
  int64_t output_bytes = 8 * kMiB;
  int64_t scratch_bytes = 64 * kMiB;
  // Threads count too.
  int processes = 64;
};

struct RunResult;

struct RunSpec {
  // The first is the absolute path of the program, inside the sandbox.
  std::vector<std::string> arguments;
  // As NAME=VALUE. Nothing is inherited.
  std::vector<std::string> environment;
  // Host folders, shown read-only at /program and /shared. Either may be empty.
  Path program_folder;
  Path shared_folder;
  // Sealed files, which the program finds as /dev/fd/3, /dev/fd/4 and so on. At most five.
  std::vector<int> files;
  RunLimits limits;
  // Called after the run with a host path to its /tmp, whose content is not to be trusted.
  std::function<absl::Status(const Path& scratch, RunResult&)> inspect_scratch;
};

struct RunResult {
  static constexpr size_t kKeptErrorBytes = 32 << 10;

  bool succeeded() const { return exceeded == Limit::kNone && wait_status == 0; }
  // Whether the wall time ran out because the machine kept the program from running.
  bool starved() const { return exceeded == Limit::kWall && waited > wall_time / 4; }
  // -1 after a signal.
  int exit_code() const { return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1; }

  Limit exceeded = Limit::kNone;
  int wait_status = 0;
  absl::Duration cpu_time;
  absl::Duration wall_time;
  // How much of the wall time the program was ready to run and got no core.
  absl::Duration waited;
  int64_t peak_memory_bytes = 0;
  std::string output;
  // The start and the end of stderr, up to kKeptErrorBytes each.
  std::string errors;
  // How many earlier runs were set aside as unfair.
  int reruns = 0;
};

// Such as "exceeded the memory limit of 256 MiB" or "exited with code 1".
std::string DescribeEnding(const RunResult& result, const RunLimits& limits);

}  // namespace assay

#endif  // SERVER_SANDBOX_RUN_H_
