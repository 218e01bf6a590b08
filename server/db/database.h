// One connection to SQLite or PostgreSQL, for one thread at a time.
//
// Statements are in the SQL that both understand, with parameters $1, $2 and so on, which are the
// only way for values to reach them. They may also use now_us(), the database's clock, and
// FOR UPDATE [SKIP LOCKED], which SQLite with its single writer has no need of.

#ifndef SERVER_DB_DATABASE_H_
#define SERVER_DB_DATABASE_H_

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "server/status/status.h"

namespace assay {

class Database {
 public:
  enum class Engine : bool { kSqlite, kPostgres };
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<std::nullptr_t, int64_t, std::string_view, Blob>;
  using Values = absl::Span<const Value>;

  class Row {
   public:
    virtual bool IsNull(int column) const = 0;
    // 0 for null.
    virtual int64_t Int(int column) const = 0;
    // Text or a blob, valid until the next row.
    virtual std::string_view Bytes(int column) const = 0;

   protected:
    ~Row() = default;
  };
  // It must not use the same connection.
  using RowReader = absl::FunctionRef<absl::Status(const Row&)>;

  virtual ~Database() = default;

  virtual Engine engine() const = 0;

  // Any number of statements, without parameters.
  virtual absl::Status RunScript(const char* sql) = 0;

  // One statement, which stays prepared for next time. A database that is out of reach, silent or
  // busy is UNAVAILABLE, a row that stays locked ABORTED, and a full disk RESOURCE_EXHAUSTED.
  virtual absl::Status Query(std::string_view sql, Values parameters, RowReader read) = 0;

  // Adds one row to a table whose key is `id`, and returns that. Returns 0, and adds nothing, if a
  // transaction that ran at the same time took one of the row's unique values.
  virtual absl::StatusOr<int64_t> Insert(std::string_view sql, Values parameters) = 0;

  // Commits to disk if `body` succeeds, and otherwise changes nothing.
  virtual absl::Status Transaction(absl::FunctionRef<absl::Status()> body) = 0;

  absl::Status Run(std::string_view sql, Values parameters = {}) {
    return Query(sql, parameters, [](const Row&) { return absl::OkStatus(); });
  }

  // The first column of the last row, or 0 if there is none.
  absl::StatusOr<int64_t> SelectInt(std::string_view sql, Values parameters = {}) {
    int64_t value = 0;
    RETURN_IF_ERROR(Query(sql, parameters, [&](const Row& row) {
      value = row.Int(0);
      return absl::OkStatus();
    }));
    return value;
  }

  // What `read` makes of each row.
  template <typename Read>
  auto SelectAll(std::string_view sql, Values parameters, Read read)
      -> absl::StatusOr<std::vector<std::invoke_result_t<Read, const Row&>>> {
    std::vector<std::invoke_result_t<Read, const Row&>> all;
    RETURN_IF_ERROR(Query(sql, parameters, [&](const Row& row) {
      all.push_back(read(row));
      return absl::OkStatus();
    }));
    return all;
  }
};

}  // namespace assay

#endif  // SERVER_DB_DATABASE_H_
