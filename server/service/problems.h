#ifndef SERVER_SERVICE_PROBLEMS_H_
#define SERVER_SERVICE_PROBLEMS_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/catalog.h"
#include "server/service/caller.h"
#include "server/service/errands.h"

namespace assay {

// The methods of ProblemService, as problem_service.proto describes them. Thread-safe.
class Problems {
 public:
  Problems(Catalog& catalog, Toolchains& toolchains, Errands& errands, int64_t max_upload_bytes)
      : catalog_(catalog),
        toolchains_(toolchains),
        errands_(errands),
        max_upload_bytes_(max_upload_bytes) {}

  absl::StatusOr<v1::ListProblemsResponse> List(const v1::ListProblemsRequest& request,
                                                const Caller& caller, const StopToken& stop);
  absl::StatusOr<v1::Problem> Get(const v1::GetProblemRequest& request, const Caller& caller,
                                  const StopToken& stop);
  absl::StatusOr<v1::SolveResponse> Solve(const v1::SolveRequest& request, const StopToken& stop);
  absl::StatusOr<v1::GenerateResponse> Generate(const v1::GenerateRequest& request,
                                                const StopToken& stop);
  absl::Status Verify(const v1::VerifyProblemRequest& request, const Caller& caller,
                      absl::FunctionRef<void(const v1::Verification&)> report,
                      const StopToken& stop);

  absl::StatusOr<v1::Problem> Upload(const std::string& id, Source& zip, const StopToken& stop);
  absl::StatusOr<v1::AddTestResponse> AddTest(const v1::AddTestRequest& request,
                                              const StopToken& stop);

 private:
  Catalog& catalog_;
  Toolchains& toolchains_;
  Errands& errands_;
  const int64_t max_upload_bytes_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_PROBLEMS_H_
