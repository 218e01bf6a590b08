#include "server/db/sqlite.h"

#include <sqlite3.h>

#include <cerrno>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/functional/overload.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/status/status.h"

namespace assay {
namespace {

// SQLite's own handler backs off to 100 ms, and so starves behind a process that writes without
// pause. This one tries every half millisecond, for at least 20 seconds.
int WaitForOtherProcess(void* /*unused*/, int tries) {
  absl::SleepFor(absl::Microseconds(500));
  return tries < 40'000 ? 1 : 0;
}

void NowInMicroseconds(sqlite3_context* context, int /*count*/, sqlite3_value** /*arguments*/) {
  sqlite3_result_int64(context, absl::ToUnixMicros(absl::Now()));
}

std::string InOwnDialect(std::string_view sql) {
  return absl::StrReplaceAll(sql, {{"$", "?"},
                                   {" FOR UPDATE SKIP LOCKED", ""},
                                   {" FOR UPDATE", ""},
                                   // So it need not keep a journal to undo the statement alone.
                                   {"INSERT INTO", "INSERT OR ROLLBACK INTO"}});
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

class SqliteRow final : public Database::Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  bool IsNull(int column) const override {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
  }
  int64_t Int(int column) const override { return sqlite3_column_int64(statement_, column); }
  std::string_view Bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(Path file) : file_(std::move(file)) {}

  absl::Status Open() {
    sqlite3* connection = nullptr;
    const int code =
        sqlite3_open_v2(file_.c_str(), &connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    RETURN_IF_ERROR(ToStatus(code));
    sqlite3_busy_handler(connection, WaitForOtherProcess, nullptr);
    RETURN_IF_ERROR(ToStatus(sqlite3_create_function(connection, "now_us", 0, SQLITE_UTF8, nullptr,
                                                     NowInMicroseconds, nullptr, nullptr)));
    // FULL syncs the log at every commit, so a commit survives a power cut too.
    return RunScript("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864");
  }

  Engine engine() const override { return Engine::kSqlite; }

  absl::Status RunScript(const char* sql) override {
    return ToStatus(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
  }

  absl::Status Query(std::string_view sql, Values parameters, RowReader read) override {
    ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
    const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
    int index = 0;
    for (const Value& value : parameters.subspan(0, sqlite3_bind_parameter_count(statement))) {
      RETURN_IF_ERROR(ToStatus(Bind(statement, ++index, value)));
    }
    int code = SQLITE_OK;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
      RETURN_IF_ERROR(read(SqliteRow(statement)));
    }
    return ToStatus(code);
  }

  absl::StatusOr<int64_t> Insert(std::string_view sql, Values parameters) override {
    RETURN_IF_ERROR(Run(sql, parameters));
    return sqlite3_last_insert_rowid(connection_.get());
  }

  absl::Status Transaction(absl::FunctionRef<absl::Status()> body) override {
    RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
    absl::Status status = body();
    if (status.ok()) status = Run("COMMIT");
    // After some errors, SQLite has already rolled back.
    if (sqlite3_get_autocommit(connection_.get()) == 0) status.Update(Run("ROLLBACK"));
    return status;
  }

 private:
  struct Closer {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  absl::Status ToStatus(int code) const {
    if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
    const int cause = code == SQLITE_IOERR ? sqlite3_system_errno(connection_.get()) : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
      return absl::ResourceExhaustedError("the disk is full: cannot write " + file_.native());
    }
    return {code == SQLITE_BUSY ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal,
            absl::StrCat(file_.native(), ": ", sqlite3_errmsg(connection_.get()))};
  }

  absl::StatusOr<sqlite3_stmt*> Prepare(std::string_view sql) {
    auto cached = statements_.find(sql);
    if (cached == statements_.end()) {
      sqlite3_stmt* statement = nullptr;
      RETURN_IF_ERROR(ToStatus(sqlite3_prepare_v3(connection_.get(), InOwnDialect(sql).c_str(), -1,
                                                  SQLITE_PREPARE_PERSISTENT, &statement, nullptr)));
      cached = statements_.emplace(sql, statement).first;
    }
    return cached->second.get();
  }

  const Path file_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>, std::less<>> statements_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const Path& file) {
  // Its memory statistics take a global lock at every allocation.
  [[maybe_unused]] static const int kConfigured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  auto database = std::make_unique<Sqlite>(file);
  RETURN_IF_ERROR(database->Open());
  return database;
}

}  // namespace assay
