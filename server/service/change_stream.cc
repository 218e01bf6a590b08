#include "server/service/change_stream.h"

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "server/db/change_positions.h"
#include "server/records/filter.h"

namespace assay {
namespace {

// So that the cursor of a reader whose filter seldom matches does not expire.
constexpr absl::Duration kCheckpointInterval = absl::Seconds(10);

class ChangeSender {
 public:
  // The stream ends at `end`.
  ChangeSender(CallPtr call, v1::SubmissionFilter filter, int64_t end)
      : call_(std::move(call)), filter_(std::move(filter)), end_(end) {}

  void SendCheckpoint(int64_t position, const std::string& cursor) {
    v1::Change checkpoint;
    checkpoint.set_kind(v1::Change::KIND_CHECKPOINT);
    checkpoint.set_cursor(cursor);
    Send(checkpoint, position);
  }

  // As a listener of the feed.
  bool operator()(const absl::StatusOr<std::span<const LoggedChange>>& page) {
    if (!page.ok()) {
      call_->Finish(page.status());
      return false;
    }
    for (const auto& [position, change] : *page) {
      if (!IsWanted(change)) continue;
      if (const auto shown = ShownTo(call_->caller(), change); shown.ok()) Send(*shown, position);
    }
    const int64_t position = page->back().position;
    const bool is_last = position >= end_;
    if (position > sent_position_ && (is_last || absl::Now() - sent_time_ > kCheckpointInterval))
      SendCheckpoint(position, page->back().change.cursor());
    if (is_last) call_->Finish(absl::OkStatus());
    return !is_last;
  }

 private:
  bool IsWanted(const v1::Change& change) const {
    return change.kind() == v1::Change::KIND_DELETED || Matches(filter_, change.submission()) ||
           (change.has_previous() && Matches(filter_, change.previous()));
  }

  void Send(const v1::Change& change, int64_t position) {
    call_->Send(change);
    sent_position_ = position;
    sent_time_ = absl::Now();
  }

  CallPtr call_;
  v1::SubmissionFilter filter_;
  int64_t end_;
  int64_t sent_position_ = 0;
  absl::Time sent_time_;
};

absl::StatusOr<int64_t> StartOf(const v1::WatchChangesRequest& request, Database& database,
                                int64_t last) {
  if (request.from_now()) return last;
  if (request.cursor().empty()) return SelectExpiredPosition(database);
  ASSIGN_OR_RETURN(const int64_t position, PositionOf(database, request.cursor()));
  return position <= last ? absl::StatusOr<int64_t>(position) : ForeignCursorError();
}

}  // namespace

absl::Status StreamChanges(const v1::WatchChangesRequest& request, const CallPtr& call,
                           const ServiceParts& parts) {
  v1::SubmissionFilter filter = request.filter();
  RETURN_IF_ERROR(CheckFilter(filter));
  RETURN_IF_ERROR(RestrictToOwn(call->caller(), filter));
  ASSIGN_OR_RETURN(const auto database, parts.storage.connections().Reader());
  ASSIGN_OR_RETURN(const int64_t last, NumberChanges(*database));
  ASSIGN_OR_RETURN(const int64_t start, StartOf(request, *database, last));
  ASSIGN_OR_RETURN(const std::string cursor,
                   request.cursor().empty() ? CursorAt(*database, start) : request.cursor());
  const int64_t end = request.until_now() ? last : std::numeric_limits<int64_t>::max();
  ChangeSender sender(call, std::move(filter), end);
  sender.SendCheckpoint(start, cursor);
  if (start >= end) {
    call->Finish(absl::OkStatus());
  } else {
    parts.feed.Follow({.position = start,
                       .stop = call->stop(),
                       .is_backlogged = [call] { return call->IsBacklogged(); },
                       .listener = std::move(sender)});
  }
  return absl::OkStatus();
}

}  // namespace assay
