// Settings that make equal runs take equal times. Programs inherit them from the caller. A host
// that refuses one can still judge, so none of these fails.

#ifndef SERVER_SANDBOX_HELPER_STEADY_TIMING_H_
#define SERVER_SANDBOX_HELPER_STEADY_TIMING_H_

#include <sched.h>

namespace assay::box {

// Turns off random addresses and transparent huge pages.
void FixMemoryLayout();

// Does nothing for -1. Returns the CPUs that the caller had before.
cpu_set_t PinTo(int cpu);

// For the leader of a session, before EnterRoot. A process that shares its core then gets a tenth
// of the time, and so pushes the program's data out of the caches that much less often.
void RaisePriority();

}  // namespace assay::box

#endif  // SERVER_SANDBOX_HELPER_STEADY_TIMING_H_
