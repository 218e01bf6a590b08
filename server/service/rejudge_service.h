#ifndef SERVER_SERVICE_REJUDGE_SERVICE_H_
#define SERVER_SERVICE_REJUDGE_SERVICE_H_

#include "assay/v1/judge_service.pb.h"
#include "server/os/thread_pool.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The method Rejudge. It returns once the unfinished submissions are pinned to the current
// revision, and unless it fails, goes on by itself and finishes the call. It takes one of `threads`
// only while it has something to do. Both must outlive the call.
absl::Status StartRejudging(const v1::RejudgeRequest& request, const CallPtr& call,
                            const ServiceParts& parts, ThreadPool& threads);

// Whether the verdict, the score or any group's result differs. Both are whole records.
bool ResultsDiffer(const v1::Submission& before, const v1::Submission& after);

}  // namespace assay

#endif  // SERVER_SERVICE_REJUDGE_SERVICE_H_
