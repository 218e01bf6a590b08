#include "server/records/records.h"

#include <cstdint>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/records/queries.h"
#include "server/status/status.h"
#include "server/text/sha256.h"

namespace assay {

std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload) {
  return Sha256().AddField(problem).AddField(contestant).AddField(payload).Finish();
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
    RETURN_IF_ERROR(database.Run("SELECT id FROM submissions WHERE id = $1 FOR UPDATE", {id}));
    ASSIGN_OR_RETURN(const v1::Submission now, SelectSubmission(database, id));
    is_unchanged = now.problem_revision() == before.problem_revision();
    if (!is_unchanged) return absl::OkStatus();
    RETURN_IF_ERROR(KeepEarlierResult(database, id));
    return UpdateSubmission(database, id, result);
  }));
  if (is_unchanged) return result;
  return absl::AbortedError("it has been rejudged meanwhile");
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
  return absl::FailedPreconditionError("the payload of " + record.name() +
                                       " was deleted for its age");
}

absl::StatusOr<v1::ListSubmissionsResponse> Records::List(
    const v1::ListSubmissionsRequest& request) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return SelectSubmissions(*reader, request);
}

absl::StatusOr<v1::ListTimingsResponse> Records::Timings(const v1::ListTimingsRequest& request,
                                                         const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader(stop));
  return SelectTimings(*reader, request, stop);
}

}  // namespace assay
