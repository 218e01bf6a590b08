#ifndef SERVER_CLI_TIMINGS_PAGE_H_
#define SERVER_CLI_TIMINGS_PAGE_H_

#include <string>

#include "absl/time/time.h"
#include "assay/v1/grader_service.pb.h"

namespace assay {

// One HTML page without scripts or links: for each problem, each language's times against its limit
// and the reference, on a logarithmic scale.
std::string TimingsPage(const v1::ListTimingsResponse& timings, absl::Time now);

}  // namespace assay

#endif  // SERVER_CLI_TIMINGS_PAGE_H_
