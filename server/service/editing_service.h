#ifndef SERVER_SERVICE_EDITING_SERVICE_H_
#define SERVER_SERVICE_EDITING_SERVICE_H_

#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The methods of ProblemService that change the catalog. Thread-safe.
class EditingService {
 public:
  explicit EditingService(const ServiceParts& parts) : parts_(parts) {}

  absl::StatusOr<v1::Problem> Upload(const std::string& id, bool hides, Source& zip,
                                     const StopToken& stop) const;
  absl::StatusOr<v1::Problem> Put(const v1::PutProblemRequest& request, const Call& call) const;
  absl::StatusOr<v1::Problem> Update(const v1::UpdateProblemRequest& request,
                                     const Call& call) const;
  absl::StatusOr<v1::DeleteProblemResponse> Delete(const v1::DeleteProblemRequest& request,
                                                   const Call& call) const;

  absl::StatusOr<v1::AddTestResponse> AddTest(const v1::AddTestRequest& request,
                                              const Call& call) const;
  absl::StatusOr<v1::Problem> PutTest(const v1::PutTestRequest& request, const Call& call) const;
  absl::StatusOr<v1::Problem> RemoveTest(const v1::RemoveTestRequest& request,
                                         const Call& call) const;

 private:
  absl::StatusOr<v1::Problem> Describe(const std::string& id, const StopToken& stop) const;
  // `upload` is null for data that is inline.
  absl::StatusOr<std::string> ReadTestData(const std::string& bytes,
                                           const std::string* upload) const;

  const ServiceParts parts_;
};

// Replaces the settings that the request names.
absl::Status UpdateSettings(const v1::UpdateProblemRequest& request, v1::ProblemSettings& settings);

}  // namespace assay

#endif  // SERVER_SERVICE_EDITING_SERVICE_H_
