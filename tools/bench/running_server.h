#ifndef TOOLS_BENCH_RUNNING_SERVER_H_
#define TOOLS_BENCH_RUNNING_SERVER_H_

#include <memory>
#include <string>
#include <vector>

#include "server/os/subprocess.h"
#include "server/os/temp_folder.h"
#include "server/rpc/client.h"

namespace assay::bench {

// `assay serve` on loopback, with a new data folder under $TMPDIR and its log in a file there.
class RunningServer {
 public:
  explicit RunningServer(const std::string& program, const std::vector<std::string>& flags = {});

  const Client& client() const { return *client_; }
  const Path& data() const { return data_.path(); }
  pid_t pid() const { return process_->pid(); }

 private:
  TempFolder data_;
  std::unique_ptr<Subprocess> process_;
  std::unique_ptr<Client> client_;
};

}  // namespace assay::bench

#endif  // TOOLS_BENCH_RUNNING_SERVER_H_
