#include "server/store/store.h"

#include <cstdint>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/status/status.h"
#include "server/store/postgres.h"
#include "server/store/queries.h"
#include "server/text/sha256.h"

namespace assay {

std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload) {
  return Sha256().AddField(problem).AddField(contestant).AddField(payload).Finish();
}

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const Options& options) {
  const std::string& url = options.database_url;
  ASSIGN_OR_RETURN(std::string place,
                   url.empty() ? options.folder.native() : Postgres::Describe(url));
  ASSIGN_OR_RETURN(std::unique_ptr<Connections> connections,
                   url.empty() ? Connections::ToSqlite(options.folder)
                               : Connections::ToPostgres(url, options.database_connections));
  return absl::WrapUnique(new Store(options, std::move(place), std::move(connections)));
}

std::vector<absl::StatusOr<v1::Submission>> Store::Insert(std::vector<NewRecord> records) {
  std::vector<absl::StatusOr<v1::Submission>> stored;
  if (records.empty()) return stored;
  stored.reserve(records.size());
  const absl::Status committed = connections_->Commit([&](Database& database) {
    ASSIGN_OR_RETURN(const int64_t now, database.SelectInt("SELECT now_us()"));
    for (NewRecord& record : records) {
      absl::StatusOr<Inserted> inserted = InsertOnce(database, record, now);
      if (absl::IsAlreadyExists(inserted.status())) {
        stored.emplace_back(inserted.status());
        continue;
      }
      RETURN_IF_ERROR(inserted.status());
      stored.emplace_back(std::move(inserted->submission));
    }
    return absl::OkStatus();
  });
  if (!committed.ok()) stored.assign(records.size(), committed);
  return stored;
}

absl::StatusOr<std::optional<v1::Submission>> Store::FindRequest(const NewRecord& record) {
  ASSIGN_OR_RETURN(const auto reader, connections_->Reader());
  return SelectRequest(*reader, record);
}

absl::StatusOr<v1::Submission> Store::Replace(std::string_view name, v1::Submission result) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  ASSIGN_OR_RETURN(const v1::Submission known, Get(name));
  result = WithIdentityOf(known, std::move(result));
  RETURN_IF_ERROR(connections_->Commit([&](Database& database) {
    RETURN_IF_ERROR(KeepEarlierResult(database, id));
    return UpdateSubmission(database, id, result);
  }));
  return result;
}

absl::StatusOr<v1::Submission> Store::Get(std::string_view name, v1::SubmissionView view) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  ASSIGN_OR_RETURN(const auto reader, connections_->Reader());
  ASSIGN_OR_RETURN(v1::Submission submission, SelectSubmission(*reader, id));
  if (view == v1::SUBMISSION_VIEW_FULL) {
    RETURN_IF_ERROR(AddPayload(*reader, id, submission));
    RETURN_IF_ERROR(AddEarlierResults(*reader, id, submission));
  }
  return submission;
}

absl::StatusOr<v1::ListSubmissionsResponse> Store::List(const v1::ListSubmissionsRequest& request) {
  ASSIGN_OR_RETURN(const auto reader, connections_->Reader());
  return SelectSubmissions(*reader, request);
}

absl::StatusOr<v1::ListTimingsResponse> Store::Timings(const v1::ListTimingsRequest& request,
                                                       const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto reader, connections_->Reader(stop));
  return SelectTimings(*reader, request, stop);
}

}  // namespace assay
