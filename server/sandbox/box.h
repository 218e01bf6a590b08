#ifndef SERVER_SANDBOX_BOX_H_
#define SERVER_SANDBOX_BOX_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/os/subprocess.h"
#include "server/sandbox/activity.h"
#include "server/sandbox/box_config.h"
#include "server/sandbox/run.h"

namespace assay {

// The message that asks a helper to run `spec`. See protocol.h.
absl::StatusOr<std::string> EncodeRequest(const RunSpec& spec,
                                          const std::vector<BoxConfig::Mount>& mounts,
                                          std::string_view filter,
                                          std::optional<int> cpu = std::nullopt);

// The server's handle on one helper process, which runs one program at a time and is reused. A box
// must be discarded after an error. Destroying it kills its run.
class Box {
 public:
  struct Streams {
    int input;
    int output;
    int errors;
  };

  static absl::StatusOr<std::unique_ptr<Box>> Open(const BoxConfig& config);

  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  ~Box();

  // Between runs: whether the helper has gone, as when someone killed it.
  bool HasDied() const;

  // For the runs from now on.
  void set_cpu(std::optional<int> cpu) { cpu_ = cpu; }

  absl::Status Start(const RunSpec& spec, Streams streams);
  // Becomes readable when the run and all its processes have ended.
  int ended() const { return socket_.get(); }
  void Kill();
  Activity activity() const { return ActivityUnder(helper_->pid()); }
  // Between runs, under the conditions of a run of `spec`.
  absl::StatusOr<ProbeTimes> Probe(const RunSpec& spec);
  // Waits for the run to end. The result has no output, since that went to the streams.
  absl::StatusOr<RunResult> Finish(const RunSpec& spec);

 private:
  explicit Box(const BoxConfig& config) : config_(config) {}

  const BoxConfig& config_;
  std::vector<Path> cgroup_folders_;
  std::optional<int> cpu_;
  Fd socket_;
  std::unique_ptr<Subprocess> helper_;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_BOX_H_
