// The part of Jobs that keeps the requests and replies of errands.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/status/status.h"
#include "server/store/jobs.h"

namespace assay {

absl::StatusOr<int64_t> Jobs::PostErrand(const Ticket& ticket, std::string_view request) {
  RETURN_IF_ERROR(Admit(ticket));
  int64_t id = 0;
  RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
    ASSIGN_OR_RETURN(id, AddJob(database, ticket, 0, runner_.audience));
    return database.Run(
        "INSERT INTO errands (job_id, request, wanted_until_us) VALUES ($1, $2, now_us() + $3)",
        {id, Database::Blob{request}, ErrandLeaseMicros()});
  }));
  bell_->Ring(Bell::kArrivals);
  return id;
}

absl::StatusOr<Jobs::ErrandState> Jobs::CollectErrand(int64_t id) {
  std::optional<ErrandState> state;
  bool is_ageing = false;
  {
    ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
    RETURN_IF_ERROR(reader->Query(
        "SELECT reply, ended, failure, wanted_until_us - now_us() FROM errands WHERE job_id = $1",
        {id}, [&](const Database::Row& row) {
          state = {.reply = std::string(row.Bytes(0)),
                   .has_ended = row.Int(1) != 0,
                   .failure = std::string(row.Bytes(2))};
          is_ageing = row.Int(3) < ErrandLeaseMicros() / 4 * 3;
          return absl::OkStatus();
        }));
  }
  if (!state) return absl::AbortedError("the call was dropped while this server was out of touch");
  if (is_ageing) {
    RETURN_IF_ERROR(store_.connections().Commit([&](Database& database) {
      return database.Run("UPDATE errands SET wanted_until_us = now_us() + $2 WHERE job_id = $1",
                          {id, ErrandLeaseMicros()});
    }));
  }
  return *std::move(state);
}

absl::Status Jobs::DropErrand(int64_t id) {
  return store_.connections().Commit([&](Database& database) {
    RETURN_IF_ERROR(DeleteJob(database, {.id = id}));
    return database.Run("DELETE FROM errands WHERE job_id = $1", {id});
  });
}

absl::Status Jobs::DropForgottenErrands() {
  std::vector<int64_t> ids;
  {
    ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
    ASSIGN_OR_RETURN(
        ids, reader->SelectAll("SELECT job_id FROM errands WHERE wanted_until_us < now_us()", {},
                               [](const Database::Row& row) { return row.Int(0); }));
  }
  for (const int64_t id : ids) RETURN_IF_ERROR(DropErrand(id));
  return absl::OkStatus();
}

absl::StatusOr<std::string> Jobs::ReadErrand(const Job& job) {
  ASSIGN_OR_RETURN(const auto reader, store_.connections().Reader());
  ASSIGN_OR_RETURN(
      std::vector<std::string> requests,
      reader->SelectAll("SELECT request FROM errands WHERE job_id = $1", {job.id},
                        [](const Database::Row& row) { return std::string(row.Bytes(0)); }));
  if (requests.empty()) return absl::CancelledError("its caller has gone");
  return std::move(requests.front());
}

absl::StatusOr<bool> Jobs::Reply(const Job& job, std::string_view reply, bool is_last) {
  return ChangeIfHeld(job, [&](Database& database) {
    RETURN_IF_ERROR(database.Run("UPDATE errands SET reply = $2, ended = $3 WHERE job_id = $1",
                                 {job.id, Database::Blob{reply}, int64_t{is_last ? 1 : 0}}));
    return is_last ? DeleteJob(database, job) : absl::OkStatus();
  });
}

}  // namespace assay
