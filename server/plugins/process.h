#ifndef SERVER_PLUGINS_PROCESS_H_
#define SERVER_PLUGINS_PROCESS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "assay/v1/solver.pb.h"
#include "server/os/stop_token.h"
#include "server/os/subprocess.h"
#include "server/plugins/limits.h"

namespace assay {

// One running plugin, which may be faulty but is trusted not to be hostile. SIGPIPE must be
// ignored.
class PluginProcess {
 public:
  // `extra` become its descriptors from 3 on.
  static absl::StatusOr<std::unique_ptr<PluginProcess>> Start(const Path& executable,
                                                              const std::vector<int>& extra);

  // Gives the request an id and returns the reply with that id. After an error, the process must
  // not be used again.
  absl::StatusOr<v1::SolverResponse> Call(v1::SolverRequest& request, const PluginLimits& limits,
                                          const StopToken& stop);

  // False if it ended or wrote to stdout since its last reply, which is no fault of the next call.
  bool Ready() const;

  pid_t pid() const { return process_->pid(); }

 private:
  PluginProcess() = default;

  // Sends the bytes and returns the body of the reply, which lies in `received`.
  absl::StatusOr<std::string_view> Exchange(std::string_view unsent, std::string& received,
                                            const PluginLimits& limits, const StopToken& stop);
  absl::Status Receive(std::string& received);
  absl::Status CheckMemory(int64_t limit);
  void CollectStderr();

  Fd requests_;
  Fd replies_;
  Fd stderr_;
  std::unique_ptr<Subprocess> process_;
  std::string stderr_tail_;
  uint64_t calls_ = 0;
  absl::Time memory_checked_ = absl::InfinitePast();
};

}  // namespace assay

#endif  // SERVER_PLUGINS_PROCESS_H_
