#ifndef SERVER_STORE_SQLITE_H_
#define SERVER_STORE_SQLITE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "server/os/file.h"

struct sqlite3;
struct sqlite3_stmt;

namespace assay {

// One SQLite connection, for one thread at a time. Values reach SQL only as bound parameters.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<std::nullptr_t, int64_t, std::string_view, Blob>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    bool IsNull(int column) const;
    int64_t Int(int column) const;
    // Text or a blob, valid until the next row.
    std::string_view Bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };
  using RowReader = absl::FunctionRef<absl::Status(const Row&)>;

  static absl::StatusOr<std::unique_ptr<Database>> Open(const Path& file);

  // Any number of statements, without parameters.
  absl::Status RunScript(const char* sql);
  // One statement, which stays prepared for next time.
  absl::Status Run(std::string_view sql, absl::Span<const Value> parameters = {});
  absl::Status Query(std::string_view sql, absl::Span<const Value> parameters, RowReader read);

  // Commits to disk if `body` succeeds, and otherwise changes nothing.
  absl::Status Transaction(absl::FunctionRef<absl::Status()> body);

  int64_t last_row_id() const;

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  explicit Database(Path file) : file_(std::move(file)) {}

  absl::Status ToStatus(int code) const;
  absl::StatusOr<sqlite3_stmt*> Prepare(std::string_view sql);

  Path file_;
  std::unique_ptr<sqlite3, Closer> connection_;
  absl::flat_hash_map<std::string, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace assay

#endif  // SERVER_STORE_SQLITE_H_
