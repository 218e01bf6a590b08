#ifndef SERVER_JUDGING_SAMPLE_RUN_H_
#define SERVER_JUDGING_SAMPLE_RUN_H_

#include <string_view>

#include "assay/v1/submission.pb.h"
#include "server/task/task.h"

namespace assay {

// What a contestant is shown of a run on the sample `declared`, whose data is `test`.
absl::StatusOr<v1::SampleRun> DescribeSampleRun(const Task& task, const Test& declared,
                                                const Case& test, std::string_view output,
                                                const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_SAMPLE_RUN_H_
