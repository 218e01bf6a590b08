#include "server/store/store.h"

#include <utility>

#include "absl/memory/memory.h"
#include "server/store/queries.h"
#include "server/store/rows.h"
#include "server/store/schema.h"
#include "server/text/sha256.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr int kReaders = 16;

absl::StatusOr<v1::Submission> InsertOnce(Database& database, NewRecord& record) {
  if (!record.submission.request_id().empty()) {
    ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                     SelectRequest(database, record.submission.request_id(), record.fingerprint));
    if (first) return *std::move(first);
  }
  RETURN_IF_ERROR(
      InsertSubmission(database, record.submission, record.payload, record.fingerprint));
  return std::move(record.submission);
}

}  // namespace

std::string RequestFingerprint(std::string_view problem, std::string_view contestant,
                               std::string_view payload) {
  return Sha256().AddField(problem).AddField(contestant).AddField(payload).Finish();
}

Store::Store(const Path& file, std::unique_ptr<Database> writer)
    : writer_(std::move(writer)), readers_(kReaders, [file] { return Database::Open(file); }) {}

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const Path& folder) {
  RETURN_IF_ERROR(MakeFolder(folder));
  ASSIGN_OR_RETURN(const Fd lock, LockFile(folder / "records.lock"));
  const Path file = folder / "records.db";
  ASSIGN_OR_RETURN(std::unique_ptr<Database> writer, Database::Open(file));
  RETURN_IF_ERROR(Migrate(*writer));
  // Commits keep rewriting the same index pages, which a longer log copies back less often.
  RETURN_IF_ERROR(writer->RunScript("PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 8000"));
  return absl::WrapUnique(new Store(file, std::move(writer)));
}

std::vector<absl::StatusOr<v1::Submission>> Store::Insert(std::vector<NewRecord> records) {
  std::vector<absl::StatusOr<v1::Submission>> stored;
  if (records.empty()) return stored;
  stored.reserve(records.size());
  const absl::Status committed = Commit([&](Database& database) {
    // Read under the write lock, so that times follow the order of commits.
    const auto now = ToProto(absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())));
    for (NewRecord& record : records) {
      *record.submission.mutable_create_time() = now;
      const absl::Status& status = stored.emplace_back(InsertOnce(database, record)).status();
      if (!absl::IsAlreadyExists(status)) RETURN_IF_ERROR(status);
    }
    return absl::OkStatus();
  });
  if (!committed.ok()) stored.assign(records.size(), committed);
  return stored;
}

absl::StatusOr<std::optional<v1::Submission>> Store::FindRequest(std::string_view request_id,
                                                                 std::string_view fingerprint) {
  ASSIGN_OR_RETURN(const auto reader, readers_.Acquire({}));
  return SelectRequest(*reader, request_id, fingerprint);
}

absl::StatusOr<v1::Submission> Store::Get(const v1::GetSubmissionRequest& request) {
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(request.name()));
  ASSIGN_OR_RETURN(const auto reader, readers_.Acquire({}));
  ASSIGN_OR_RETURN(v1::Submission submission, SelectSubmission(*reader, id));
  if (request.view() == v1::SUBMISSION_VIEW_FULL) {
    ASSIGN_OR_RETURN(*submission.mutable_payload(), SelectPayload(*reader, id));
  }
  return submission;
}

absl::StatusOr<v1::ListSubmissionsResponse> Store::List(const v1::ListSubmissionsRequest& request) {
  ASSIGN_OR_RETURN(const auto reader, readers_.Acquire({}));
  return SelectSubmissions(*reader, request);
}

absl::StatusOr<v1::ListTimingsResponse> Store::Timings(const v1::ListTimingsRequest& request,
                                                       const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto reader, readers_.Acquire(stop));
  return SelectTimings(*reader, request, stop);
}

absl::Status Store::Commit(Change change) {
  PendingChange mine = {.change = change};
  {
    const absl::MutexLock lock(pending_mutex_);
    pending_.push_back(&mine);
  }
  const absl::MutexLock lock(writer_mutex_);
  if (mine.outcome) return *mine.outcome;

  std::vector<PendingChange*> group;
  {
    const absl::MutexLock pending_lock(pending_mutex_);
    group.swap(pending_);
  }
  absl::Status outcome = writer_->Transaction([&] {
    for (const PendingChange* pending : group) RETURN_IF_ERROR(pending->change(*writer_));
    return absl::OkStatus();
  });
  for (PendingChange* pending : group) pending->outcome = outcome;
  return outcome;
}

}  // namespace assay
