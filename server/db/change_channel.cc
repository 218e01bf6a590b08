#include "server/db/change_channel.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <utility>

#include "absl/strings/str_split.h"
#include "server/db/postgres.h"

namespace assay {
namespace {

class FileChannel final : public ChangeChannel {
 public:
  explicit FileChannel(Path path) : path_(std::move(path)) {}

  absl::Status Open() override {
    ASSIGN_OR_RETURN(file_, OpenFile(path_, O_RDWR | O_CREAT | O_APPEND));
    offset_ = Size();
    return absl::OkStatus();
  }

  absl::Status Send(const std::string& message) override {
    if (Size() > 4 * kMiB && ftruncate(file_.get(), 0) != 0)
      return SystemError(errno, path_.native());
    // On a full disk no record changes either, and an error would have all waiters read again.
    WriteAll(file_.get(), message + "\n").IgnoreError();
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> Receive() override {
    const int64_t size = Size();
    if (size < offset_) return absl::AbortedError("the file was emptied");
    std::string text(size - offset_, '\0');
    if (!text.empty() &&
        pread(file_.get(), text.data(), text.size(), offset_) != std::ssize(text)) {
      return absl::AbortedError("the file was emptied");
    }
    text.resize(text.rfind('\n') + 1);  // The last line may not be whole yet.
    offset_ += std::ssize(text);
    std::vector<std::string> lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
    return lines;
  }

  void Wait(int interrupt) override {
    pollfd event = {.fd = interrupt, .events = POLLIN};
    poll(&event, 1, 100);
  }

 private:
  int64_t Size() const { return lseek(file_.get(), 0, SEEK_END); }

  const Path path_;
  Fd file_;
  int64_t offset_ = 0;
};

// A transaction that notifies holds a global lock while it commits, so notifications go on their
// own connection, apart from the changes that they tell of.
class PostgresChannel final : public ChangeChannel {
 public:
  explicit PostgresChannel(std::shared_ptr<PostgresServer> server) : server_(std::move(server)) {}

  absl::Status Open() override { return database_.emplace(server_).RunScript("LISTEN assay"); }

  absl::Status Send(const std::string& message) override {
    // After a lost connection, the statement would make a new one that does not listen.
    if (!database_->IsConnected()) return absl::UnavailableError("the connection was lost");
    return database_->Run("SELECT pg_notify('assay', $1)", {message});
  }

  absl::StatusOr<std::vector<std::string>> Receive() override {
    return database_->TakeNotifications();
  }

  void Wait(int interrupt) override {
    std::array<pollfd, 2> events = {
        {{.fd = database_->socket(), .events = POLLIN}, {.fd = interrupt, .events = POLLIN}}};
    poll(events.data(), events.size(), -1);
  }

 private:
  const std::shared_ptr<PostgresServer> server_;
  std::optional<Postgres> database_;
};

}  // namespace

std::unique_ptr<ChangeChannel> MakeFileChannel(const Path& file) {
  return std::make_unique<FileChannel>(file);
}

std::unique_ptr<ChangeChannel> MakePostgresChannel(std::shared_ptr<PostgresServer> server) {
  return std::make_unique<PostgresChannel>(std::move(server));
}

}  // namespace assay
