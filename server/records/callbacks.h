// The results that are yet to be sent to a URL. Any number of processes may send them.

#ifndef SERVER_RECORDS_CALLBACKS_H_
#define SERVER_RECORDS_CALLBACKS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "server/db/connections.h"

namespace assay {

struct Callback {
  int64_t submission_id = 0;
  std::string url;
  // With the one that is about to be made.
  int64_t tries = 0;
};

// These two belong in the transactions that create and end the submission.
absl::Status AddCallback(Database& database, int64_t submission_id, std::string_view url);
absl::Status MakeCallbackDue(Database& database, int64_t submission_id);

// Takes up to `count` that are due. Unless it is postponed or removed, each is due again after
// `lease`, so a sender that dies loses none.
absl::StatusOr<std::vector<Callback>> ClaimCallbacks(Connections& connections, int64_t count,
                                                     absl::Duration lease);
absl::Status PostponeCallback(Connections& connections, int64_t submission_id,
                              absl::Duration pause);
absl::Status RemoveCallback(Connections& connections, int64_t submission_id);

}  // namespace assay

#endif  // SERVER_RECORDS_CALLBACKS_H_
