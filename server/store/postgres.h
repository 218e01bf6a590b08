#ifndef SERVER_STORE_POSTGRES_H_
#define SERVER_STORE_POSTGRES_H_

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
#include "server/store/database.h"

struct pg_conn;
struct pg_result;

namespace assay {

// It connects on first use, and again between transactions if the server has gone away. No error
// repeats the URL, which may hold a password.
class Postgres final : public Database {
 public:
  // Such as "assay on db.example:5432", or INVALID_ARGUMENT if libpq cannot make sense of the URL.
  static absl::StatusOr<std::string> Describe(const std::string& url);

  explicit Postgres(std::string url) : url_(std::move(url)) {}

  Engine engine() const override { return Engine::kPostgres; }
  absl::Status RunScript(const char* sql) override;
  absl::Status Query(std::string_view sql, Values parameters, RowReader read) override;
  absl::StatusOr<int64_t> Insert(std::string_view sql, Values parameters) override;
  absl::Status Transaction(absl::FunctionRef<absl::Status()> body) override;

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

  bool IsConnected();
  absl::Status Connect();
  // `result` may be null.
  absl::Status ToStatus(const pg_result* result) const;

  const std::string url_;
  std::unique_ptr<pg_conn, Closer> connection_;
  bool in_transaction_ = false;
  // From SQL to the name that it is prepared under.
  std::map<std::string, std::string, std::less<>> statements_;
};

}  // namespace assay

#endif  // SERVER_STORE_POSTGRES_H_
