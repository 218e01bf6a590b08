#ifndef SERVER_PLUGINS_LIMITS_H_
#define SERVER_PLUGINS_LIMITS_H_

#include <cstdint>

#include "absl/time/time.h"
#include "server/os/file.h"

namespace assay {

inline constexpr int64_t kMaxPluginMessageBytes = 64 * kMiB;

struct PluginLimits {
  // For one reply, which gets a second more for each MiB of its request.
  absl::Duration deadline = absl::Seconds(10);
  // Resident, in the plugin and its children together.
  int64_t memory_bytes = 1024 * kMiB;
};

}  // namespace assay

#endif  // SERVER_PLUGINS_LIMITS_H_
