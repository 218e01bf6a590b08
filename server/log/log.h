#ifndef SERVER_LOG_LOG_H_
#define SERVER_LOG_LOG_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "absl/base/log_severity.h"
#include "absl/log/log_sink.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "server/os/periodic.h"

namespace assay {

// Writes one JSON object a line to stderr, the libraries' own messages included. A reader that
// falls behind never holds up the server: lines beyond 4 MiB are dropped, and counted. Thread-safe.
class Log final : private absl::LogSink {
 public:
  using Level = absl::LogSeverity;

  // A field with an empty text is left out.
  struct Field {
    std::string_view key;
    std::variant<std::string_view, int64_t> value;
  };

  // Writes nothing.
  Log() = default;
  explicit Log(Level least);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() override;

  void Write(Level level, std::string_view event, absl::Span<const Field> fields);

  // Otherwise lines go out within 100 ms.
  void Flush() override;

 private:
  void Send(const absl::LogEntry& entry) override;

  std::optional<Level> least_;
  absl::Mutex mutex_;
  std::string waiting_ ABSL_GUARDED_BY(mutex_);
  int64_t dropped_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Mutex flush_mutex_;
  std::string unsent_ ABSL_GUARDED_BY(flush_mutex_);
  std::optional<Periodic> flusher_;
};

}  // namespace assay

#endif  // SERVER_LOG_LOG_H_
