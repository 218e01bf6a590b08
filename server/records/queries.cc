#include "server/records/queries.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/db/list_query.h"
#include "server/records/filter.h"
#include "server/records/rows.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

int64_t CeilingMicros(const google::protobuf::Timestamp& time) {
  return absl::ToUnixMicros(FromProto(time) + absl::Nanoseconds(999));
}

// The page holds records before this key.
absl::StatusOr<RecordKey> PageEnd(const v1::SubmissionFilter& filter, std::string_view token) {
  RecordKey end = {std::numeric_limits<int64_t>::max(), 0};
  if (filter.has_end_time()) end.first = CeilingMicros(filter.end_time());
  if (token.empty()) return end;
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(token, absl::MaxSplits('.', 1));
  RecordKey key;
  if (!absl::SimpleAtoi(parts.first, &key.first) || !absl::SimpleAtoi(parts.second, &key.second)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the page token ", Quote(token), " is not from this list"));
  }
  return std::min(end, key);
}

absl::Status AddGroups(Database& database, v1::Submission& listed) {
  if (!listed.has_program() || !listed.has_score()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const int64_t id, ParseSubmissionName(listed.name()));
  const absl::StatusOr<v1::Submission> whole = SelectSubmission(database, id);
  if (absl::IsNotFound(whole.status())) return absl::OkStatus();
  RETURN_IF_ERROR(whole.status());
  // It may have been rejudged since it was listed, and its groups must add up to its score.
  listed = SummaryWithGroups(*whole);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ListSubmissionsResponse> SelectSubmissions(Database& database,
                                                              const v1::SubmissionFilter& filter,
                                                              const PageRequest& request,
                                                              const StopToken& stop) {
  RETURN_IF_ERROR(CheckFilter(filter));
  ASSIGN_OR_RETURN(RecordKey end, PageEnd(filter, request.token));
  const int64_t start = filter.has_start_time() ? CeilingMicros(filter.start_time())
                                                : std::numeric_limits<int64_t>::min();
  v1::ListSubmissionsResponse page;
  RecordKey last_listed;
  // The query may give records that do not match, so a page can take several.
  for (int64_t wanted = request.size + 1; page.next_page_token().empty(); wanted = 1001) {
    RETURN_IF_ERROR(stop.Check());
    int64_t rows = 0;
    RETURN_IF_ERROR(
        QueryRecords(database, filter, start, end, wanted, [&](const Database::Row& row) {
          ++rows;
          end = {row.Int(2), row.Int(0)};
          absl::StatusOr<v1::Submission> record = ReadSubmission(row);
          if (record.ok() && !Matches(filter, *record)) return absl::OkStatus();
          if (page.submissions_size() == request.size) {
            page.set_next_page_token(absl::StrCat(last_listed.first, ".", last_listed.second));
            return absl::OkStatus();
          }
          last_listed = end;
          ASSIGN_OR_RETURN(*page.add_submissions(), std::move(record));
          return absl::OkStatus();
        }));
    if (rows < wanted) break;
  }
  if (!request.includes_groups) return page;
  for (v1::Submission& listed : *page.mutable_submissions())
    RETURN_IF_ERROR(AddGroups(database, listed));
  return page;
}

absl::StatusOr<NumberedPage> SelectLabelled(Database& database, std::string_view name,
                                            std::string_view value, int64_t offset, int64_t size) {
  NumberedPage page;
  ASSIGN_OR_RETURN(page.total,
                   database.SelectInt("SELECT count(*) FROM labels WHERE name = $1 AND value = $2",
                                      {name, value}));
  ASSIGN_OR_RETURN(
      page.names,
      database.SelectAll("SELECT submission_id FROM labels WHERE name = $1 AND value = $2 "
                         "ORDER BY time_us DESC, submission_id DESC LIMIT $3 OFFSET $4",
                         {name, value, size, offset},
                         [](const Database::Row& row) { return SubmissionName(row.Int(0)); }));
  return page;
}

absl::StatusOr<std::vector<std::string>> SelectQueuedProblems(Database& database) {
  return database.SelectAll(
      "SELECT DISTINCT problem FROM jobs JOIN submissions s ON s.id = submission_id", {},
      [](const Database::Row& row) { return std::string(row.Bytes(0)); });
}

}  // namespace assay
