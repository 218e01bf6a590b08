#include "server/sandbox/run.h"

#include "absl/strings/str_format.h"
#include "server/os/subprocess.h"

namespace assay {

std::string DescribeEnding(const RunResult& result, const RunLimits& limits) {
  const auto time = [](std::string_view kind, absl::Duration limit) {
    return absl::StrFormat("exceeded the %s limit of %g s", kind, absl::ToDoubleSeconds(limit));
  };
  const auto size = [](std::string_view kind, int64_t limit) {
    return absl::StrFormat("exceeded the %s limit of %.5g MiB", kind,
                           static_cast<double>(limit) / kMiB);
  };
  switch (result.exceeded) {
    case Limit::kCpu:
      return time("CPU time", limits.cpu_time);
    case Limit::kWall:
      return time("wall clock", limits.wall_time);
    case Limit::kMemory:
      return size("memory", limits.memory_bytes);
    case Limit::kScratch:
      return size("disk", limits.scratch_bytes);
    case Limit::kOutput:
      return size("output", limits.output_bytes);
    case Limit::kNone:
      break;
  }
  return DescribeWaitStatus(result.wait_status);
}

}  // namespace assay
