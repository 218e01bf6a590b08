#ifndef SERVER_RECORDS_FILTER_H_
#define SERVER_RECORDS_FILTER_H_

#include "assay/v1/grader_service.pb.h"
#include "server/status/status.h"

namespace assay {

v1::SubmissionFilter FilterOf(const v1::ListSubmissionsRequest& request);

// Refuses values that no record could have.
absl::Status CheckFilter(const v1::SubmissionFilter& filter);

bool Matches(const v1::SubmissionFilter& filter, const v1::Submission& record);

}  // namespace assay

#endif  // SERVER_RECORDS_FILTER_H_
