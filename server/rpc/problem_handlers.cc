#include <memory>
#include <string>

#include "absl/status/status.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/problem_service.grpc.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/os/stop_token.h"
#include "server/rpc/call.h"
#include "server/rpc/handlers.h"
#include "server/rpc/upload_source.h"
#include "server/service/backend.h"
#include "server/status/status.h"

namespace assay {
namespace {

class ProblemHandlers final : public v1::ProblemService::Service {
 public:
  ProblemHandlers(Problems& problems, Gate& gate) : problems_(problems), gate_(gate) {}

  grpc::Status ListProblems(grpc::ServerContext* context, const v1::ListProblemsRequest* request,
                            v1::ListProblemsResponse* response) override {
    return Call(gate_, *context, __func__).Run([&](const Call& call) {
      ASSIGN_OR_RETURN(*response, problems_.List(*request, call.caller(), call.stop()));
      if (!call.caller().is_trusted()) return absl::OkStatus();  // It was given no reasons.
      for (const auto& broken : response->broken()) {
        gate_.log().Write(Log::Level::kWarning, "broken_problem",
                          {{.key = "problem", .value = broken.id()},
                           {.key = "error", .value = broken.error().message()}});
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetProblem(grpc::ServerContext* context, const v1::GetProblemRequest* request,
                          v1::Problem* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return problems_.Get(*request, call.caller(), call.stop());
    });
  }

  grpc::Status Solve(grpc::ServerContext* context, const v1::SolveRequest* request,
                     v1::SolveResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return problems_.Solve(*request, call.stop());
    });
  }

  grpc::Status Generate(grpc::ServerContext* context, const v1::GenerateRequest* request,
                        v1::GenerateResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return problems_.Generate(*request, call.stop());
    });
  }

  grpc::Status VerifyProblem(grpc::ServerContext* context, const v1::VerifyProblemRequest* request,
                             grpc::ServerWriter<v1::Verification>* writer) override {
    return Call(gate_, *context, __func__).Run([&](const Call& call) {
      return problems_.Verify(
          *request, call.caller(), [&](const auto& report) { writer->Write(report); }, call.stop());
    });
  }

  grpc::Status UploadProblem(grpc::ServerContext* context,
                             grpc::ServerReader<v1::UploadProblemRequest>* reader,
                             v1::Problem* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      UploadSource zip(*reader, call.stop());
      return problems_.Upload(std::string(zip.message().problem()), zip, call.stop());
    });
  }

  grpc::Status AddTest(grpc::ServerContext* context, const v1::AddTestRequest* request,
                       v1::AddTestResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return problems_.AddTest(*request, call.stop());
    });
  }

 private:
  Problems& problems_;
  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeProblemHandlers(Backend& backend, Gate& gate) {
  return std::make_unique<ProblemHandlers>(backend.problems(), gate);
}

}  // namespace assay
