#include "server/db/postgres.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <deque>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/overload.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "server/status/status.h"
#include "server/text/escape.h"

namespace assay {
namespace {

// From pg_type, where they never change.
constexpr Oid kUnknownType = 0;
constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kText = 25;
constexpr int kBinary = 1;

constexpr const char* kSessionSettings =
    // A paused process must not keep its locks.
    "SET idle_in_transaction_session_timeout = '20s';"
    "SET default_transaction_isolation = 'read committed';"
    // Every statement has an index. A plan made while the queue was empty would not use it.
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET jit = off";

// Values as libpq takes them, in binary.
struct Parameters {
  explicit Parameters(Database::Values parameters) {
    for (const Database::Value& value : parameters) {
      std::visit(absl::Overload{[&](std::nullptr_t) { Add(kUnknownType, nullptr, 0); },
                                [&](int64_t number) {
                                  Add(kBigint, &numbers.emplace_back(htobe64(number)), 8);
                                },
                                [&](std::string_view text) { Add(kText, text); },
                                [&](Database::Blob blob) { Add(kBytea, blob.bytes); }},
                 value);
    }
  }

  void Add(Oid type, std::string_view bytes) {
    Add(type, bytes.empty() ? "" : bytes.data(), bytes.size());
  }
  void Add(Oid type, const void* data, size_t size) {
    types.push_back(type);
    values.push_back(static_cast<const char*>(data));
    sizes.push_back(static_cast<int>(size));
    formats.push_back(kBinary);
  }

  std::deque<uint64_t> numbers;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> sizes;
  std::vector<int> formats;
};

class PostgresRow final : public Database::Row {
 public:
  explicit PostgresRow(const PGresult* result) : result_(result) {}

  bool IsNull(int column) const override { return PQgetisnull(result_, 0, column) != 0; }
  // Only a bigint keeps its sign.
  int64_t Int(int column) const override {
    uint64_t value = 0;
    for (const unsigned char byte : Bytes(column)) value = (value << 8) | byte;
    return static_cast<int64_t>(value);
  }
  std::string_view Bytes(int column) const override {
    return {PQgetvalue(result_, 0, column), static_cast<size_t>(PQgetlength(result_, 0, column))};
  }

 private:
  const PGresult* result_;
};

// By the appendix "PostgreSQL Error Codes" of its manual.
absl::StatusCode CodeOf(std::string_view state) {
  if (state == "53100") return absl::StatusCode::kResourceExhausted;  // The disk is full.
  if (state == "22021") return absl::StatusCode::kInvalidArgument;    // Text has a NUL in it.
  if (state == "55P03") return absl::StatusCode::kAborted;  // A lock was not released in time.
  if (state == "42501") return absl::StatusCode::kFailedPrecondition;  // A privilege is missing.
  // The connection, a standby, a deadlock, resources, a shutdown.
  for (const char* passing : {"08", "25006", "40", "53", "57"}) {
    if (state.starts_with(passing)) return absl::StatusCode::kUnavailable;
  }
  return absl::StatusCode::kInternal;
}

}  // namespace

absl::StatusOr<std::string> Postgres::Describe(const std::string& url) {
  PQconninfoOption* const options = PQconninfoParse(url.c_str(), nullptr);
  const absl::Cleanup free = [options] { PQconninfoFree(options); };
  std::map<std::string_view, std::string> given = {
      {"dbname", "the default database"}, {"host", "this host"}, {"port", "5432"}};
  for (const auto* option = options; option != nullptr && option->keyword != nullptr; ++option) {
    if (option->val != nullptr) given[option->keyword] = option->val;
  }
  // Given a password with a bare @ or /, libpq takes some of it for these, and then quotes them.
  const bool is_sound = options != nullptr && !absl::StrContains(given["host"], '@') &&
                        !absl::StrContains(given["dbname"], '@') &&
                        given["port"].find_first_not_of("0123456789,") == std::string::npos;
  if (is_sound) return absl::StrCat(given["dbname"], " on ", given["host"], ":", given["port"]);
  return absl::InvalidArgumentError(
      "the database's URL is not like postgresql://USER:PASSWORD@HOST:PORT/NAME; write any @, / or "
      "% in a password as %40, %2F or %25");
}

void PostgresServer::NoteTimeout(bool while_connecting) {
  // One slow statement says little about the others.
  if (!while_connecting && !is_exiting_) return;
  silent_until_ns_ =
      absl::ToUnixNanos(absl::Now() + (is_exiting_ ? absl::Hours(1) : absl::Seconds(2)));
}

absl::Status Postgres::RunScript(const char* sql) {
  RETURN_IF_ERROR(Connect());
  return ReadResults(PQsendQuery(connection_.get(), sql));
}

absl::Status Postgres::Query(std::string_view sql, Values parameters, RowReader read) {
  RETURN_IF_ERROR(Connect());
  const Parameters bound(parameters);
  const int count = static_cast<int>(parameters.size());
  auto statement = statements_.find(sql);
  if (statement == statements_.end()) {
    const std::string name = absl::StrCat("s", statements_.size());
    RETURN_IF_ERROR(ReadResults(PQsendPrepare(
        connection_.get(), name.c_str(), std::string(sql).c_str(), count, bound.types.data())));
    statement = statements_.emplace(sql, name).first;
  }
  const int sent =
      PQsendQueryPrepared(connection_.get(), statement->second.c_str(), count, bound.values.data(),
                          bound.sizes.data(), bound.formats.data(), kBinary);
  PQsetSingleRowMode(connection_.get());  // So that a long result takes no memory.
  return ReadResults(sent, read);
}

absl::Status Postgres::ReadResults(int sent) {
  return ReadResults(sent, [](const Row&) { return absl::OkStatus(); });
}

absl::Status Postgres::ReadResults(int sent, RowReader read) {
  if (sent == 0) return ToStatus(nullptr);
  for (absl::Status status;;) {
    if (const absl::Status waited = AwaitResult(); !waited.ok())
      return status.ok() ? waited : status;
    const Result result(PQgetResult(connection_.get()));
    if (result == nullptr) return status;
    if (!status.ok()) continue;
    const bool is_row = PQresultStatus(result.get()) == PGRES_SINGLE_TUPLE;
    status = is_row ? read(PostgresRow(result.get())) : ToStatus(result.get());
  }
}

absl::Status Postgres::AwaitResult() {
  constexpr int kStepMilliseconds = 100;
  // Steps are counted, so the time for which this process was paused is not held against the
  // server.
  for (absl::Duration silence; silence < server_->deadline();) {
    const int unsent = PQflush(connection_.get());
    if (unsent == 0 && PQisBusy(connection_.get()) == 0) return absl::OkStatus();
    pollfd event = {.fd = socket(), .events = POLLIN};
    if (unsent != 0) event.events |= POLLOUT;
    if (unsent >= 0 && poll(&event, 1, kStepMilliseconds) == 0) {
      silence += absl::Milliseconds(kStepMilliseconds);
    } else if (unsent >= 0 && PQconsumeInput(connection_.get()) != 0) {
      silence = absl::ZeroDuration();
      server_->NoteAnswer();
    } else {
      const absl::Status lost = ToStatus(nullptr);
      connection_.reset();
      return lost;
    }
  }
  connection_.reset();
  server_->NoteTimeout(/*while_connecting=*/false);
  return absl::UnavailableError("database: no answer within " +
                                absl::FormatDuration(server_->deadline()));
}

absl::StatusOr<int64_t> Postgres::Insert(std::string_view sql, Values parameters) {
  return SelectInt(absl::StrCat(sql, " ON CONFLICT DO NOTHING RETURNING id"), parameters);
}

absl::Status Postgres::Transaction(absl::FunctionRef<absl::Status()> body) {
  RETURN_IF_ERROR(RunScript("BEGIN"));
  in_transaction_ = true;
  absl::Status status = body();
  // After an error that `body` overlooked, COMMIT would roll back and report success.
  if (status.ok() && PQtransactionStatus(connection_.get()) == PQTRANS_INERROR) {
    status = absl::InternalError("database: a statement failed");
  }
  status.Update(RunScript(status.ok() ? "COMMIT" : "ROLLBACK"));
  in_transaction_ = false;
  return status;
}

int Postgres::socket() const { return PQsocket(connection_.get()); }

absl::StatusOr<std::vector<std::string>> Postgres::TakeNotifications() {
  if (!IsConnected()) return ToStatus(nullptr);
  std::vector<std::string> payloads;
  while (PGnotify* const notification = PQnotifies(connection_.get())) {
    payloads.emplace_back(notification->extra);
    PQfreemem(notification);
  }
  return payloads;
}

void Postgres::Closer::operator()(pg_conn* connection) const { PQfinish(connection); }
void Postgres::Closer::operator()(pg_result* result) const { PQclear(result); }

bool Postgres::IsConnected() {
  // Only by reading does libpq learn that the server has hung up.
  pollfd input = {.fd = socket(), .events = POLLIN};
  while (poll(&input, 1, 0) > 0 && PQconsumeInput(connection_.get()) != 0) continue;
  return PQstatus(connection_.get()) == CONNECTION_OK;
}

absl::Status Postgres::Connect() {
  if (in_transaction_) {
    return connection_ != nullptr ? absl::OkStatus()
                                  : absl::UnavailableError("database: the connection was lost");
  }
  if (server_->is_silent()) return absl::UnavailableError("database: it does not answer");
  if (IsConnected()) return absl::OkStatus();
  // The URL overrides the settings before it, which bound the wait for a host that has vanished.
  const auto settings = std::to_array<std::pair<const char*, const char*>>({
      {"fallback_application_name", "assay"},
      {"connect_timeout", "5"},
      {"keepalives_idle", "5"},
      {"keepalives_interval", "5"},
      {"tcp_user_timeout", "15000"},
      {"dbname", server_->url().c_str()},
      {"client_encoding", "UTF8"},
      {nullptr, nullptr},
  });
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : settings) {
    keys.push_back(key);
    values.push_back(value);
  }
  statements_.clear();
  const absl::Time start = absl::Now();
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) {
    if (absl::Now() - start > absl::Seconds(1)) server_->NoteTimeout(/*while_connecting=*/true);
    return ToStatus(nullptr);
  }
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  PQsetnonblocking(connection_.get(), 1);
  // The server gives up on a lock first, so that no abandoned statement keeps waiting there.
  const std::string script =
      absl::StrCat(kSessionSettings,
                   "; SET lock_timeout = ", absl::ToInt64Milliseconds(server_->deadline() * 0.8));
  const absl::Status set = ReadResults(PQsendQuery(connection_.get(), script.c_str()));
  if (!set.ok()) connection_.reset();
  return set;
}

absl::Status Postgres::ToStatus(const pg_result* result) const {
  const ExecStatusType outcome = PQresultStatus(result);
  if (outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK) return absl::OkStatus();
  // A pooler's errors lack some fields.
  const auto field = [&](int code) {
    return absl::NullSafeStringView(PQresultErrorField(result, code));
  };
  if (field(PG_DIAG_SQLSTATE).empty()) {
    const std::string_view message = PQerrorMessage(connection_.get());
    return absl::UnavailableError("database: " + Printable(message.substr(0, message.find('\n'))));
  }
  const bool is_fatal = field(PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR";
  return {is_fatal ? absl::StatusCode::kUnavailable : CodeOf(field(PG_DIAG_SQLSTATE)),
          "database: " + Printable(field(PG_DIAG_MESSAGE_PRIMARY))};
}

}  // namespace assay
