#ifndef SERVER_SERVICE_CHANGE_STREAM_H_
#define SERVER_SERVICE_CHANGE_STREAM_H_

#include "assay/v1/grader_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The method WatchChanges. Unless it fails, it goes on by itself and finishes the call.
absl::Status StreamChanges(const v1::WatchChangesRequest& request, const CallPtr& call,
                           const ServiceParts& parts);

}  // namespace assay

#endif  // SERVER_SERVICE_CHANGE_STREAM_H_
