#ifndef SERVER_SERVICE_PROBLEM_SERVICE_H_
#define SERVER_SERVICE_PROBLEM_SERVICE_H_

#include <string>

#include "assay/v1/problem_service.pb.h"
#include "server/service/call.h"
#include "server/service/parts.h"

namespace assay {

// The methods of ProblemService that need no job and change nothing. Thread-safe.
class ProblemService {
 public:
  explicit ProblemService(const ServiceParts& parts) : parts_(parts) {}

  absl::StatusOr<v1::ListProblemsResponse> List(const v1::ListProblemsRequest& request,
                                                const Call& call) const;
  absl::StatusOr<v1::Problem> Get(const v1::GetProblemRequest& request, const Call& call) const;
  absl::StatusOr<v1::SolveResponse> Solve(const v1::SolveRequest& request, const Call& call) const;
  absl::StatusOr<v1::GenerateResponse> Generate(const v1::GenerateRequest& request,
                                                const Call& call) const;
  absl::StatusOr<v1::ListTestsResponse> ListTests(const v1::ListTestsRequest& request,
                                                  const Call& call) const;
  absl::StatusOr<v1::TestDefinition> GetTest(const v1::GetTestRequest& request,
                                             const Call& call) const;

 private:
  const ServiceParts parts_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_PROBLEM_SERVICE_H_
