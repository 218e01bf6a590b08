#include "solvers/sdk/child_process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/util/delimited_message_util.h"
#include "solvers/sdk/misuse.h"

namespace assay::sdk::internal {

void FillInChildProcess(google::protobuf::MessageLite& result, absl::FunctionRef<void()> fill) {
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) Misuse("the plugin cannot fork: ", std::strerror(errno));
  if (child == 0) {
    fill();
    _exit(google::protobuf::util::SerializeDelimitedToFileDescriptor(result, ends[1]) ? 0 : 1);
  }
  close(ends[1]);
  google::protobuf::io::FileInputStream stream(ends[0]);
  stream.SetCloseOnDelete(true);
  const bool is_filled =
      google::protobuf::util::ParseDelimitedFromZeroCopyStream(&result, &stream, nullptr);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (is_filled) return;
  if (WIFSIGNALED(status)) raise(WTERMSIG(status));
  _exit(WEXITSTATUS(status));
}

}  // namespace assay::sdk::internal
