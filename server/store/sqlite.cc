#include "server/store/sqlite.h"

#include <sqlite3.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/overload.h"
#include "absl/memory/memory.h"
#include "absl/time/clock.h"

namespace assay {
namespace {

// SQLite's own handler backs off to 100 ms, and so starves behind a process that writes without
// pause. This one keeps knocking, for at least 20 seconds.
int WaitForOtherProcess(void* /*unused*/, int tries) {
  absl::SleepFor(absl::Microseconds(500));
  return tries < 40'000 ? 1 : 0;
}

int Bind(sqlite3_stmt* statement, int index, const Database::Value& value) {
  // SQLite takes a null pointer for NULL, even with a size of 0.
  const auto data = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
  return std::visit(
      absl::Overload{[&](std::nullptr_t) { return sqlite3_bind_null(statement, index); },
                     [&](int64_t number) { return sqlite3_bind_int64(statement, index, number); },
                     [&](std::string_view text) {
                       return sqlite3_bind_text64(statement, index, data(text), text.size(),
                                                  SQLITE_STATIC, SQLITE_UTF8);
                     },
                     [&](Database::Blob blob) {
                       return sqlite3_bind_blob64(statement, index, data(blob.bytes),
                                                  blob.bytes.size(), SQLITE_STATIC);
                     }},
      value);
}

}  // namespace

bool Database::Row::IsNull(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

int64_t Database::Row::Int(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Database::Row::Bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }

void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const Path& file) {
  // Its memory statistics take a global lock at every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  auto database = absl::WrapUnique(new Database(file));
  sqlite3* connection = nullptr;
  const int code =
      sqlite3_open_v2(file.c_str(), &connection,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database->connection_.reset(connection);
  RETURN_IF_ERROR(database->ToStatus(code));
  sqlite3_busy_handler(connection, WaitForOtherProcess, nullptr);
  // FULL syncs the log at every commit, so a commit survives a power cut too.
  RETURN_IF_ERROR(
      database->RunScript("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864"));
  return database;
}

absl::Status Database::RunScript(const char* sql) {
  return ToStatus(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

absl::Status Database::Run(std::string_view sql, absl::Span<const Value> parameters) {
  return Query(sql, parameters, [](const Row&) { return absl::OkStatus(); });
}

absl::Status Database::Query(std::string_view sql, absl::Span<const Value> parameters,
                             RowReader read) {
  ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  int index = 0;
  for (const Value& value : parameters) RETURN_IF_ERROR(ToStatus(Bind(statement, ++index, value)));
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) RETURN_IF_ERROR(read(Row(statement)));
  return ToStatus(code);
}

absl::Status Database::Transaction(absl::FunctionRef<absl::Status()> body) {
  RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  absl::Status status = body();
  if (status.ok()) status = Run("COMMIT");
  // After some errors, SQLite has already rolled back.
  if (sqlite3_get_autocommit(connection_.get()) == 0) status.Update(Run("ROLLBACK"));
  return status;
}

int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

absl::Status Database::ToStatus(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const int cause = code == SQLITE_IOERR ? sqlite3_system_errno(connection_.get()) : 0;
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
    return absl::ResourceExhaustedError("the disk is full: cannot write " + file_.native());
  }
  return {code == SQLITE_BUSY ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal,
          absl::StrCat(file_.native(), ": ", sqlite3_errmsg(connection_.get()))};
}

absl::StatusOr<sqlite3_stmt*> Database::Prepare(std::string_view sql) {
  std::unique_ptr<sqlite3_stmt, Closer>& cached = statements_[sql];
  if (cached == nullptr) {
    sqlite3_stmt* statement = nullptr;
    RETURN_IF_ERROR(
        ToStatus(sqlite3_prepare_v3(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                                    SQLITE_PREPARE_PERSISTENT, &statement, nullptr)));
    cached.reset(statement);
  }
  return cached.get();
}

}  // namespace assay
