#ifndef SERVER_SERVICE_TOKENS_H_
#define SERVER_SERVICE_TOKENS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "server/log/log.h"
#include "server/os/file.h"
#include "server/os/periodic.h"
#include "server/service/caller.h"

namespace assay {

// The bearer tokens in a file, which has a line "NAME ROLE TOKEN" for each. Changes to the file
// take effect within a second; a faulty one is logged and changes nothing. Only hashes are kept,
// and no error quotes the file. Thread-safe.
class Tokens {
 public:
  static absl::StatusOr<std::unique_ptr<Tokens>> Open(const Path& file, Log& log);

  // Null if it is unknown.
  std::shared_ptr<const Caller> Find(std::string_view token) const;

 private:
  Tokens(Path file, Log& log) : file_(std::move(file)), log_(log) {}

  absl::Status Load();
  void LoadIfChanged();

  const Path file_;
  Log& log_;
  std::string stamp_;

  mutable absl::Mutex mutex_;
  std::map<std::string, std::shared_ptr<const Caller>> by_hash_ ABSL_GUARDED_BY(mutex_);
  std::optional<Periodic> watcher_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_TOKENS_H_
