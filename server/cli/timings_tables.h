// What `assay timings` lists, both in the terminal and on its page.

#ifndef SERVER_CLI_TIMINGS_TABLES_H_
#define SERVER_CLI_TIMINGS_TABLES_H_

#include <string>
#include <vector>

#include "assay/v1/grader_service.pb.h"

namespace assay {

// The first row has the headings, as a Table takes them.
using Rows = std::vector<std::vector<std::string>>;

Rows HostRows(const v1::ListTimingsResponse& timings);
Rows NearLimitRows(const v1::ListTimingsResponse& timings);

}  // namespace assay

#endif  // SERVER_CLI_TIMINGS_TABLES_H_
