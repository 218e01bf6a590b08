#ifndef SERVER_TESTING_SCRATCH_DATABASE_H_
#define SERVER_TESTING_SCRATCH_DATABASE_H_

#include <unistd.h>

#include <cstdlib>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/db/postgres.h"

namespace assay {

// For tests and benchmarks under tools/scratch-postgres: makes an empty database, and returns its
// URL.
inline std::string NewScratchDatabase() {
  const char* const server = std::getenv("ASSAY_TEST_POSTGRES");
  CHECK(server != nullptr) << "run this under `tools/scratch-postgres run`";
  const std::string name = absl::StrCat("scratch_", getpid(), "_", absl::ToUnixMicros(absl::Now()));
  CHECK_OK(Postgres(server).RunScript(("CREATE DATABASE " + name).c_str()));
  return absl::StrCat(server, "?dbname=", name);
}

}  // namespace assay

#endif  // SERVER_TESTING_SCRATCH_DATABASE_H_
