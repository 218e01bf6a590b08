#ifndef SERVER_DB_CHANGE_CHANNEL_H_
#define SERVER_DB_CHANGE_CHANNEL_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "server/os/file.h"

namespace assay {

class PostgresServer;

// Carries short messages to all processes that share the records, the sender among them. For one
// thread. After an error, messages may have been lost, and it has to be opened again.
class ChangeChannel {
 public:
  // One PostgreSQL notification holds less than 8000 bytes.
  static constexpr size_t kMaxMessageBytes = 7900;

  virtual ~ChangeChannel() = default;

  virtual absl::Status Open() = 0;
  // A message is one line of ASCII.
  virtual absl::Status Send(const std::string& message) = 0;
  // Never waits.
  virtual absl::StatusOr<std::vector<std::string>> Receive() = 0;
  // Returns once there may be something to receive, or `interrupt` is readable.
  virtual void Wait(int interrupt) = 0;
};

// Messages are appended to a file, which the others read ten times a second.
std::unique_ptr<ChangeChannel> MakeFileChannel(const Path& file);

// By LISTEN and NOTIFY.
std::unique_ptr<ChangeChannel> MakePostgresChannel(std::shared_ptr<PostgresServer> server);

}  // namespace assay

#endif  // SERVER_DB_CHANGE_CHANNEL_H_
