#ifndef SERVER_STORE_PRESENCE_H_
#define SERVER_STORE_PRESENCE_H_

#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "server/os/fd.h"
#include "server/os/file.h"

namespace assay {

// Says which of the processes that share a data folder are alive. Each locks one byte of a file,
// and the kernel lets go of that however the process ends, so there are no leases to time out.
class Presence {
 public:
  static absl::StatusOr<Presence> Announce(const Path& file);

  // Positive, and never used again.
  int64_t id() const { return id_; }

  bool IsAlive(int64_t id) const;

 private:
  Presence(Fd file, int64_t id) : file_(std::move(file)), id_(id) {}

  Fd file_;
  int64_t id_;
};

}  // namespace assay

#endif  // SERVER_STORE_PRESENCE_H_
