#include "server/log/log.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "absl/log/globals.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr size_t kMaxWaitingBytes = size_t{4} << 20;
constexpr int kPatienceMs = 20;

void AppendField(const Log::Field& field, std::string& line) {
  if (const int64_t* number = std::get_if<int64_t>(&field.value)) {
    absl::StrAppend(&line, ",\"", field.key, "\":", *number);
    return;
  }
  const std::string_view text = std::get<std::string_view>(field.value);
  if (text.empty()) return;
  absl::StrAppend(&line, ",\"", field.key, "\":\"");
  for (const char byte : Printable(text)) {
    if (byte == '"' || byte == '\\') line += '\\';
    line += byte;
  }
  line += '"';
}

std::string Line(Log::Level level, std::string_view event, absl::Span<const Log::Field> fields) {
  std::string line =
      absl::FormatTime(R"({"time":"%Y-%m-%dT%H:%M:%E6SZ")", absl::Now(), absl::UTCTimeZone());
  AppendField({.key = "level", .value = absl::LogSeverityName(level)}, line);
  AppendField({.key = "event", .value = event}, line);
  for (const Log::Field& field : fields) AppendField(field, line);
  return line + "}\n";
}

}  // namespace

Log::Log(Level least) : least_(least) {
  flusher_.emplace(absl::Milliseconds(100), [this] { Flush(); });
  absl::AddLogSink(this);
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
}

Log::~Log() {
  if (!least_) return;
  absl::RemoveLogSink(this);
  flusher_.reset();
  Flush();
}

void Log::Write(Level level, std::string_view event, absl::Span<const Field> fields) {
  if (!least_ || level < *least_) return;
  const std::string line = Line(level, event, fields);
  const absl::MutexLock lock(mutex_);
  if (waiting_.size() < kMaxWaitingBytes) {
    waiting_ += line;
  } else {
    ++dropped_;
  }
}

void Log::Flush() {
  const absl::MutexLock flushing(flush_mutex_);
  if (unsent_.size() < kMaxWaitingBytes) {
    const absl::MutexLock lock(mutex_);
    unsent_ += std::exchange(waiting_, "");
    if (const int64_t lines = std::exchange(dropped_, 0); lines > 0) {
      unsent_ += Line(Level::kWarning, "log_dropped", {{.key = "lines", .value = lines}});
    }
  }
  // A pipe that polls as writable takes PIPE_BUF bytes without blocking.
  size_t sent = 0;
  pollfd out = {.fd = STDERR_FILENO, .events = POLLOUT};
  while (sent < unsent_.size() && poll(&out, 1, kPatienceMs) == 1) {
    const ssize_t count =
        write(out.fd, &unsent_[sent], std::min<size_t>(PIPE_BUF, unsent_.size() - sent));
    if (count <= 0) break;
    sent += count;
  }
  unsent_.erase(0, sent);
}

void Log::Send(const absl::LogEntry& entry) {
  Write(entry.log_severity(), "library", {{.key = "message", .value = entry.text_message()}});
}

}  // namespace assay
