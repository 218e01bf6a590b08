// The fixture of the tests that both stores have to pass.

#ifndef SERVER_STORE_CONTRACT_H_
#define SERVER_STORE_CONTRACT_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "gtest/gtest.h"
#include "server/store/scratch_database.h"
#include "server/store/store.h"

namespace assay {

class StoreContract : public testing::TestWithParam<Database::Engine> {
 public:
  static auto BothEngines() {
    return testing::Values(Database::Engine::kSqlite, Database::Engine::kPostgres);
  }
  static std::string NameOf(const testing::TestParamInfo<Database::Engine>& test) {
    return test.param == Database::Engine::kSqlite ? "Sqlite" : "Postgres";
  }

 protected:
  bool is_postgres() const { return GetParam() == Database::Engine::kPostgres; }

  // As another process would.
  std::unique_ptr<Store> OpenAgain() const { return Store::Open(options_).value(); }

  absl::Status Run(std::string_view sql, Database::Values parameters = {}) const {
    return store_->connections().Commit(
        [&](Database& database) { return database.Run(sql, parameters); });
  }

  const Store::Options options_ = {
      .folder =
          Path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name(),
      .database_url = is_postgres() ? NewScratchDatabase() : ""};
  const std::unique_ptr<Store> store_ = OpenAgain();
};

}  // namespace assay

#endif  // SERVER_STORE_CONTRACT_H_
