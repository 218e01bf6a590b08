#ifndef SERVER_SANDBOX_BOX_H_
#define SERVER_SANDBOX_BOX_H_

#include <memory>
#include <string>
#include <vector>

#include "server/os/subprocess.h"
#include "server/sandbox/blueprint.h"
#include "server/sandbox/run.h"

namespace assay {

// A warm place for one run at a time: the server's side of a helper process. After an error it is
// of no more use. Destroying it kills its run.
class Box {
 public:
  struct Streams {
    int input;
    int output;
    int errors;
  };

  static absl::StatusOr<std::unique_ptr<Box>> Open(const Blueprint& blueprint);

  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  ~Box();

  // Between runs: whether the helper has gone, as when someone killed it.
  bool HasDied() const;

  absl::Status Start(const RunSpec& spec, Streams streams);
  // Becomes readable when the run and all its processes have ended.
  int ended() const { return socket_.get(); }
  void Kill();
  // Whether the program has started, and all its threads sleep.
  bool IsAsleep() const;
  // Waits for the end. The result has no output, since that went to the streams.
  absl::StatusOr<RunResult> Finish(const RunSpec& spec);

 private:
  explicit Box(const Blueprint& blueprint) : blueprint_(blueprint) {}

  absl::StatusOr<std::string> Encode(const RunSpec& spec) const;

  const Blueprint& blueprint_;
  std::vector<Path> cgroup_folders_;
  Fd socket_;
  std::unique_ptr<Subprocess> helper_;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_BOX_H_
