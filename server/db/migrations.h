// The SQL that makes each version of the schema. Entries are only ever appended.

#ifndef SERVER_DB_MIGRATIONS_H_
#define SERVER_DB_MIGRATIONS_H_

#include <cstdint>
#include <span>

namespace assay {

struct Migration {
  // The version that it leaves.
  int64_t version;
  const char* sql;
};

std::span<const Migration> SqliteMigrations();
std::span<const Migration> PostgresMigrations();

}  // namespace assay

#endif  // SERVER_DB_MIGRATIONS_H_
