#ifndef SERVER_SERVICE_PROBLEMS_H_
#define SERVER_SERVICE_PROBLEMS_H_

#include "absl/functional/function_ref.h"
#include "assay/v1/problem_service.pb.h"
#include "server/problems/catalog.h"

namespace assay {

// The methods of ProblemService, as problem_service.proto describes them. Thread-safe.
class Problems {
 public:
  explicit Problems(Catalog& catalog) : catalog_(catalog) {}

  absl::StatusOr<v1::ListProblemsResponse> List(const v1::ListProblemsRequest& request,
                                                const StopToken& stop);
  absl::StatusOr<v1::Problem> Get(const v1::GetProblemRequest& request, const StopToken& stop);
  absl::StatusOr<v1::SolveResponse> Solve(const v1::SolveRequest& request, const StopToken& stop);
  absl::StatusOr<v1::GenerateResponse> Generate(const v1::GenerateRequest& request,
                                                const StopToken& stop);
  absl::Status Verify(const v1::VerifyProblemRequest& request,
                      absl::FunctionRef<void(const v1::Verification&)> report,
                      const StopToken& stop);

 private:
  Catalog& catalog_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_PROBLEMS_H_
