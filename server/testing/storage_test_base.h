// The fixture of the tests that both databases have to pass.

#ifndef SERVER_TESTING_STORAGE_TEST_BASE_H_
#define SERVER_TESTING_STORAGE_TEST_BASE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "gtest/gtest.h"
#include "server/db/storage.h"
#include "server/records/records.h"
#include "server/testing/scratch_database.h"

namespace assay {

class StorageTestBase : public testing::TestWithParam<Database::Engine> {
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
  std::unique_ptr<Storage> OpenAgain() const { return Storage::Open(options_).value(); }

  absl::Status Run(std::string_view sql, Database::Values parameters = {}) const {
    return storage_->connections().Commit(
        [&](Database& database) { return database.Run(sql, parameters); });
  }

  const Storage::Options options_ = {
      .folder =
          Path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name(),
      .database_url = is_postgres() ? NewScratchDatabase() : ""};
  const std::unique_ptr<Storage> storage_ = OpenAgain();
  Records records_{storage_->connections()};
};

}  // namespace assay

#endif  // SERVER_TESTING_STORAGE_TEST_BASE_H_
