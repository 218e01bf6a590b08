// What to run in the sandbox, and what was measured. Verdicts are decided elsewhere.

#ifndef SERVER_SANDBOX_RUN_H_
#define SERVER_SANDBOX_RUN_H_

#include <sys/wait.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "server/os/file.h"
#include "server/sandbox/protocol.h"
#include "server/text/content.h"
#include "server/timing/probe.h"

namespace assay {

using Limit = box::Limit;
using MemoryDemand = box::MemoryDemand;

inline constexpr int64_t kMaxDataFileBytes = 1024 * kMiB;
// These two bound the work files of both a RunSpec and a RunResult. Folders count as files, and
// "a/b/c" has depth 3.
inline constexpr size_t kMaxWorkFiles = 1024;
inline constexpr size_t kMaxWorkFileDepth = 16;

// For all of a run's processes together.
struct RunLimits {
  int64_t error_bytes() const { return output_bytes + (64 * kMiB); }

  absl::Duration cpu_time = absl::Seconds(1);
  absl::Duration wall_time = absl::Seconds(3);
  // Memory that no file backs, the files in /tmp, and the read-only segments of an executable in
  // /program. Libraries, other files and stdout do not count.
  int64_t memory_bytes = 256 * kMiB;
  // For stdout. Stderr may have 64 MiB more.
  int64_t output_bytes = 8 * kMiB;
  int64_t scratch_bytes = 64 * kMiB;
  // With 0, the stack may take all of the memory.
  int64_t stack_bytes = 0;
  // Threads count too.
  int processes = 64;
};

struct RunResult;

// A starved run is repeated and reads each Content again, so none may be a Content::Descriptor.
struct RunSpec {
  // The first is the absolute path of the program, inside the sandbox.
  std::vector<std::string> arguments;
  // As NAME=VALUE. Nothing is inherited.
  std::vector<std::string> environment;
  // Host folders, shown read-only at /program, /shared and /toolchain. Each may be empty.
  Path program_folder;
  Path shared_folder;
  Path toolchain_folder;
  // A host folder of named pipes, shown at /pipes. Runner::Communicate sets it.
  Path pipes_folder;
  // Those of the sandbox's optional paths that this run may read.
  std::vector<Path> visible;
  // Calls to allow besides the filter's own list.
  std::vector<std::string> system_calls;
  // Read-only regular files at /data/NAME, which count against none of the run's limits. A name has
  // no "/", and a file has at most kMaxDataFileBytes.
  std::map<std::string, Content> data_files;
  // Whether each top-level entry of /program is also in /tmp, as a symbolic link. A work file of
  // the same name takes its place, and folders of one name are merged.
  bool link_program_files = false;
  // Whether /tmp has a link to /dev, for programs that open "dev/stdin".
  bool link_devices = true;
  // Files that the program finds in /tmp and owns, by relative names such as "in/1.txt". A name
  // that ends in "/" is an empty folder. No other part of a name may be empty, "." or "..", and all
  // must fit in limits.scratch_bytes. They are charged to the run's memory and time as if the
  // program had written them.
  std::map<std::string, Content> work_files;
  // Whether stderr is the same file as stdout.
  bool merge_errors = false;
  // For an interactor: whether to fill Interaction::transcript. What is said then takes a detour,
  // which makes each exchange far slower.
  bool records_transcript = false;
  // Whether to fill RunResult::work_files.
  bool keep_work_files = false;
  // A plain name in /tmp. If the run leaves a regular file there, RunResult::work_files has it. It
  // is held to limits.output_bytes.
  std::string output_file;
  RunLimits limits;
  // Whether it goes without random addresses and transparent huge pages, which make times vary.
  bool fixes_memory_layout = false;
  // Whether other processes on its core give way to it, as far as the host lets a priority be
  // raised.
  bool has_priority = false;
  // Whether to probe the run's core before the program starts, and above what CPU time to do so
  // once it has ended.
  bool probe_before = false;
  absl::Duration probe_above = absl::InfiniteDuration();
  // Called after the run with a host path to its /tmp, whose content is not to be trusted. The
  // result has no output or errors yet.
  std::function<absl::Status(const Path& scratch, RunResult&)> inspect_scratch;
  // Called after the run. False means that the folders above have lost files, as when someone
  // deletes the cache, so the result is the host's fault and not the program's.
  std::function<bool()> files_are_intact;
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
  // With Limit::kMemory, set if the program failed before it could use that much.
  MemoryDemand demand;
  // It is Limit::kProcesses only if the program then failed, since it may cope with fewer.
  bool reached_process_limit = false;
  std::string output;
  // The start and the end of stderr, up to kKeptErrorBytes each.
  std::string errors;
  // With keep_work_files, the regular files left in /tmp, however the run ended. Links are not
  // followed. Beyond limits.scratch_bytes in all, kMaxWorkFiles or kMaxWorkFileDepth, this is empty
  // and `exceeded` is kScratch, unless the run had exceeded another limit.
  std::map<std::string, std::string> work_files;
  // How many earlier runs were discarded because they were starved.
  int reruns = 0;
  std::vector<ProbeTimes> probes;
  // The sandbox leaves these two to whoever judges the time. See v1::Execution.
  double time_factor = 1;
  bool time_uncertain = false;
};

// Such as "exceeded the memory limit of 256 MiB" or "exited with code 1".
std::string DescribeEnding(const RunResult& result, const RunLimits& limits);

// Such as "the limit of 64 processes and threads".
std::string DescribeProcessLimit(const RunLimits& limits);

}  // namespace assay

#endif  // SERVER_SANDBOX_RUN_H_
