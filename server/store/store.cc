#include "server/store/store.h"

#include <cstdint>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "server/status/status.h"
#include "server/store/queries.h"
#include "server/store/sqlite.h"
#include "server/text/sha256.h"
namespace assay {

std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload) {
  return Sha256().AddField(problem).AddField(contestant).AddField(payload).Finish();
}

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const Path& folder) {
  ASSIGN_OR_RETURN(std::unique_ptr<Connections> connections, Connections::Open(folder));
  return absl::WrapUnique(new Store(folder, std::move(connections)));
}

std::vector<absl::StatusOr<v1::Submission>> Store::Insert(std::vector<NewRecord> records) {
  std::vector<absl::StatusOr<v1::Submission>> stored;
  if (records.empty()) return stored;
  stored.reserve(records.size());
  const absl::Status committed = connections_->Commit([&](Database& database) {
    // Read under the write lock, so that times follow the order of commits.
    const absl::Time now = absl::Now();
    for (NewRecord& record : records) {
      const absl::Status& status = stored.emplace_back(InsertOnce(database, record, now)).status();
      if (!absl::IsAlreadyExists(status)) RETURN_IF_ERROR(status);
    }
    return absl::OkStatus();
  });
  if (!committed.ok()) stored.assign(records.size(), committed);
  return stored;
}

absl::StatusOr<std::optional<v1::Submission>> Store::FindRequest(std::string_view request_id,
                                                                 std::string_view fingerprint) {
  ASSIGN_OR_RETURN(const auto reader, connections_->Reader());
  return SelectRequest(*reader, request_id, fingerprint);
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
    ASSIGN_OR_RETURN(*submission.mutable_payload(), SelectPayload(*reader, id));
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
