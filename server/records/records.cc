#include "server/records/records.h"

#include <cstdint>
#include <map>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/records/queries.h"
#include "server/records/timings.h"
#include "server/status/status.h"
#include "server/text/sha256.h"

namespace assay {

std::string RequestFingerprint(std::string_view problem, const NewRecord& record) {
  const v1::Submission& submission = record.submission;
  Sha256 hash;
  hash.AddField(problem).AddField(submission.contestant()).AddField(record.payload);
  const std::map<std::string, std::string> labels(submission.labels().begin(),
                                                  submission.labels().end());
  for (const auto& [name, value] : labels) hash.AddField(name).AddField(value);
  return hash.Finish();
}

std::vector<absl::StatusOr<v1::Submission>> Records::Insert(std::vector<NewRecord> records) {
  std::vector<absl::StatusOr<v1::Submission>> stored;
  if (records.empty()) return stored;
  stored.reserve(records.size());
  const absl::Status committed = connections_.Commit([&](Database& database) {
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

absl::StatusOr<std::optional<v1::Submission>> Records::FindRequest(const NewRecord& record) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return SelectRequest(*reader, record);
}

absl::StatusOr<v1::Submission> Records::Replace(const v1::Submission& before,
                                                v1::Submission result) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(before.name()));
  result = WithIdentityOf(before, std::move(result));
  bool is_unchanged = false;
  RETURN_IF_ERROR(connections_.Commit([&](Database& database) {
    RETURN_IF_ERROR(LockSubmission(database, id));
    const absl::StatusOr<v1::Submission> now = SelectSubmission(database, id);
    if (absl::IsNotFound(now.status())) return absl::OkStatus();
    RETURN_IF_ERROR(now.status());
    is_unchanged = now->problem_revision() == before.problem_revision();
    return is_unchanged ? ReplaceResult(database, id, *now, result) : absl::OkStatus();
  }));
  if (is_unchanged) return result;
  return absl::AbortedError("it has been rejudged or deleted meanwhile");
}

absl::StatusOr<v1::Submission> Records::Get(std::string_view name, v1::SubmissionView view) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(name));
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  ASSIGN_OR_RETURN(v1::Submission submission, SelectSubmission(*reader, id));
  if (view == v1::SUBMISSION_VIEW_FULL) {
    RETURN_IF_ERROR(AddPayload(*reader, id, submission));
    RETURN_IF_ERROR(AddEarlierResults(*reader, id, submission));
  }
  return submission;
}

absl::StatusOr<v1::Submission> Records::GetWithPayload(std::string_view name) {
  ASSIGN_OR_RETURN(v1::Submission record, Get(name, v1::SUBMISSION_VIEW_FULL));
  if (!record.payload_pruned()) return record;
  return PayloadPrunedError(name);
}

absl::StatusOr<v1::ListSubmissionsResponse> Records::List(const v1::SubmissionFilter& filter,
                                                          const PageRequest& request,
                                                          const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return SelectSubmissions(*reader, filter, request, stop);
}

absl::StatusOr<NumberedPage> Records::ListLabelled(std::string_view name, std::string_view value,
                                                   int64_t offset, int64_t size) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return SelectLabelled(*reader, name, value, offset, size);
}

absl::StatusOr<int64_t> Records::SizeInBytes() {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return reader->SelectInt(
      reader->engine() == Database::Engine::kSqlite
          ? "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
          : "SELECT pg_database_size(current_database())");
}

absl::StatusOr<v1::ListTimingsResponse> Records::Timings(const v1::ListTimingsRequest& request,
                                                         const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader(stop));
  return SelectTimings(*reader, request, stop);
}

}  // namespace assay
