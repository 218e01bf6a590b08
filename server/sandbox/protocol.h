// The messages between the server and the helper, over a SOCK_SEQPACKET socket. Both come from one
// build, so plain structs are enough.
//
//   server: Request, with strings after it and the program's descriptors attached, followed by
//           the archive of work files if there is one
//   helper: if the run has data files, one byte with the empty /data attached
//   server: one byte, once it has filled that folder
//   server: any shorter message, to kill the program early (optional)
//   helper: Report, with /tmp attached if that was asked for

#ifndef SERVER_SANDBOX_PROTOCOL_H_
#define SERVER_SANDBOX_PROTOCOL_H_

#include <cstddef>
#include <cstdint>

#include "server/timing/probe.h"

namespace assay::box {

inline constexpr size_t kMaxMessageBytes = size_t{128} << 10;
// Three standard streams and the archive of work files.
inline constexpr size_t kMaxDescriptors = 4;
// How often a run is measured.
inline constexpr int kSampleMilliseconds = 5;

// Followed by the compiled system call filter, and by NUL-terminated strings: the arguments, the
// environment, and for each mount its source and its target. An empty source covers the target with
// an empty folder.
struct Request {
  int64_t cpu_ns;
  int64_t wall_ns;
  int64_t memory_bytes;
  int64_t output_bytes;
  int64_t scratch_bytes;
  int64_t stack_bytes;
  uint64_t filter_bytes;
  int32_t processes;
  // The CPU to run on, or -1 for any.
  int32_t cpu;
  uint32_t argument_count;
  uint32_t variable_count;
  uint8_t return_scratch;
  uint8_t has_work_files;
  uint8_t has_data_files;
  uint8_t link_program_files;
  uint8_t link_devices;
  uint8_t fixes_memory_layout;
  uint8_t has_priority;
  // Whether to probe the CPU in place of running a program.
  uint8_t is_probe;
};

// The archive of work files holds, for each file, this header, the name and the content.
struct WorkFileHeader {
  int64_t name_bytes;
  int64_t content_bytes;
};

enum class Limit : int32_t { kNone, kCpu, kWall, kMemory, kScratch, kOutput, kErrors, kProcesses };

// Memory that a program needed and could not have, so that it shows in no measurement.
struct MemoryDemand {
  enum class Kind : int64_t { kNone, kStaticData, kAllocation, kStack };

  Kind kind = Kind::kNone;
  int64_t bytes = 0;
};

struct Report {
  // Why the sandbox failed. If it is not empty, nothing else is set.
  char error[400];
  int64_t cpu_ns;
  int64_t wall_ns;
  // How much of the wall time the program was ready to run and got no core. 0 for brief runs.
  int64_t waited_ns;
  int64_t peak_bytes;
  int32_t wait_status;
  Limit exceeded;
  MemoryDemand demand;
  bool reached_process_limit;
  ProbeTimes probe;
};

}  // namespace assay::box

#endif  // SERVER_SANDBOX_PROTOCOL_H_
