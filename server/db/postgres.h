#ifndef SERVER_DB_POSTGRES_H_
#define SERVER_DB_POSTGRES_H_

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "server/db/database.h"

struct pg_conn;
struct pg_result;

namespace assay {

// A PostgreSQL server, with what one process's connections to it share. Thread-safe.
class PostgresServer {
 public:
  explicit PostgresServer(std::string url, absl::Duration deadline = absl::Seconds(15))
      : url_(std::move(url)), deadline_(deadline) {}

  const std::string& url() const { return url_; }

  // How long a statement may go without a byte moving.
  absl::Duration deadline() const {
    return is_exiting_ ? std::min(deadline_, absl::Seconds(2)) : deadline_;
  }

  // Shortens all waits, so that a frozen server cannot keep this process from exiting.
  void PrepareToExit() { is_exiting_ = true; }

  void NoteAnswer() { answered_ns_ = absl::GetCurrentTimeNanos(); }
  absl::Time last_answer() const { return absl::FromUnixNanos(answered_ns_); }

  // After a timeout, nothing is tried for a while, or calls would queue up to time out in turn.
  void NoteTimeout(bool while_connecting);
  bool is_silent() const { return absl::GetCurrentTimeNanos() < silent_until_ns_; }

 private:
  const std::string url_;
  const absl::Duration deadline_;
  std::atomic<bool> is_exiting_ = false;
  std::atomic<int64_t> answered_ns_ = 0;
  std::atomic<int64_t> silent_until_ns_ = 0;
};

// It connects on first use, and again between transactions if the server has gone away. No error
// repeats the URL, which may hold a password.
class Postgres final : public Database {
 public:
  // Such as "assay on db.example:5432", or INVALID_ARGUMENT if libpq cannot make sense of the URL.
  static absl::StatusOr<std::string> Describe(const std::string& url);

  explicit Postgres(std::shared_ptr<PostgresServer> server) : server_(std::move(server)) {}
  explicit Postgres(std::string url) : Postgres(std::make_shared<PostgresServer>(std::move(url))) {}

  Engine engine() const override { return Engine::kPostgres; }
  absl::Status RunScript(const char* sql) override;
  absl::Status Query(std::string_view sql, Values parameters, RowReader read) override;
  absl::StatusOr<int64_t> Insert(std::string_view sql, Values parameters) override;
  absl::Status Transaction(absl::FunctionRef<absl::Status()> body) override;

  bool IsConnected();

  // It turns readable when a notification comes, or the server goes.
  int socket() const;
  // The payloads that have come since LISTEN. Never waits, and never connects.
  absl::StatusOr<std::vector<std::string>> TakeNotifications();

 private:
  struct Closer {
    void operator()(pg_conn* connection) const;
    void operator()(pg_result* result) const;
  };
  using Result = std::unique_ptr<pg_result, Closer>;

  absl::Status Connect();
  // Takes the results of what a PQsend function has sent, given what that returned.
  absl::Status ReadResults(int sent, RowReader read);
  absl::Status ReadResults(int sent);
  // Closes the connection if the deadline passes.
  absl::Status AwaitResult();
  // `result` may be null.
  absl::Status ToStatus(const pg_result* result) const;

  const std::shared_ptr<PostgresServer> server_;
  std::unique_ptr<pg_conn, Closer> connection_;
  bool in_transaction_ = false;
  // From SQL to the name that it is prepared under.
  std::map<std::string, std::string, std::less<>> statements_;
};

}  // namespace assay

#endif  // SERVER_DB_POSTGRES_H_
