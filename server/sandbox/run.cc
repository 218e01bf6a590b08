#include "server/sandbox/run.h"

#include "absl/strings/str_format.h"
#include "server/os/subprocess.h"

namespace assay {
namespace {

std::string DescribeDemand(const MemoryDemand& demand) {
  const int64_t mib = demand.bytes / kMiB;
  switch (demand.kind) {
    case MemoryDemand::Kind::kStaticData:
      return absl::StrFormat(": it has %d MiB of static data", mib);
    case MemoryDemand::Kind::kAllocation:
      return absl::StrFormat(": it asked for %d MiB at once", mib);
    case MemoryDemand::Kind::kStack:
      return absl::StrFormat(": its stack overflowed at %d MiB", mib);
    case MemoryDemand::Kind::kNone:
      break;
  }
  return "";
}

}  // namespace

std::string DescribeProcessLimit(const RunLimits& limits) {
  return absl::StrFormat("the limit of %d processes and threads", limits.processes);
}

std::string DescribeEnding(const RunResult& result, const RunLimits& limits) {
  const auto time = [&](std::string_view kind, absl::Duration limit) {
    // A program may spin or wait for a thread that never started.
    return absl::StrFormat(
        "exceeded the %s limit of %g s%s", kind, absl::ToDoubleSeconds(limit),
        result.reached_process_limit ? " after reaching " + DescribeProcessLimit(limits) : "");
  };
  const auto size = [](std::string_view kind, int64_t limit) {
    if (limit < kMiB / 10) return absl::StrFormat("exceeded the %s limit of %d bytes", kind, limit);
    return absl::StrFormat("exceeded the %s limit of %.5g MiB", kind,
                           static_cast<double>(limit) / kMiB);
  };
  switch (result.exceeded) {
    case Limit::kCpu:
      return time("CPU time", limits.cpu_time);
    case Limit::kWall:
      return time("wall clock", limits.wall_time);
    case Limit::kMemory:
      return size("memory", limits.memory_bytes) + DescribeDemand(result.demand);
    case Limit::kScratch:
      return size("disk", limits.scratch_bytes);
    case Limit::kOutput:
      return size("output", limits.output_bytes);
    case Limit::kErrors:
      return size("stderr", limits.error_bytes());
    case Limit::kProcesses:
      return "exceeded " + DescribeProcessLimit(limits);
    case Limit::kNone:
      break;
  }
  return DescribeWaitStatus(result.wait_status);
}

}  // namespace assay
