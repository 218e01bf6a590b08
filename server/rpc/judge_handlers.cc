#include <memory>

#include "absl/status/status.h"
#include "assay/v1/judge_service.grpc.pb.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/grading/judge_program.h"
#include "server/os/stop_token.h"
#include "server/rpc/call.h"
#include "server/rpc/handlers.h"
#include "server/service/backend.h"
#include "server/status/status.h"
#include "server/stress/stress.h"

namespace assay {
namespace {

class JudgeHandlers final : public v1::JudgeService::Service {
 public:
  JudgeHandlers(Backend& backend, Gate& gate) : backend_(backend), gate_(gate) {}

  grpc::Status CreateSubmission(grpc::ServerContext* context,
                                const v1::CreateSubmissionRequest* request,
                                v1::Submission* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.judge().Create(*request, call.caller(), call.stop());
    });
  }

  grpc::Status WatchSubmission(grpc::ServerContext* context,
                               const v1::WatchSubmissionRequest* request,
                               grpc::ServerWriter<v1::SubmissionEvent>* writer) override {
    return Call(gate_, *context, __func__).Run([&](const Call& call) {
      const auto send = [&](const v1::SubmissionEvent& event) { writer->Write(event); };
      v1::SubmissionEvent last;
      ASSIGN_OR_RETURN(*last.mutable_submission(),
                       backend_.judge().Watch(request->name(), call.caller(), send, call.stop()));
      send(last);
      return absl::OkStatus();
    });
  }

  grpc::Status WaitSubmission(grpc::ServerContext* context,
                              const v1::WaitSubmissionRequest* request,
                              v1::Submission* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.judge().Watch(
          request->name(), call.caller(), [](const v1::SubmissionEvent&) {}, call.stop());
    });
  }

  grpc::Status CancelSubmission(grpc::ServerContext* context,
                                const v1::CancelSubmissionRequest* request,
                                v1::Submission* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.judge().Cancel(request->name(), call.caller());
    });
  }

  grpc::Status RunProgram(grpc::ServerContext* context, const v1::RunProgramRequest* request,
                          v1::RunProgramResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.judge().Run(*request, call.caller(), call.stop());
    });
  }

  grpc::Status Stress(grpc::ServerContext* context, const v1::StressRequest* request,
                      grpc::ServerWriter<v1::StressEvent>* writer) override {
    return Call(gate_, *context, __func__).Run([&](const Call& call) {
      return backend_.challenger().Stress(
          *request, call.caller(), [&](const auto& event) { writer->Write(event); }, call.stop());
    });
  }

  grpc::Status Hack(grpc::ServerContext* context, const v1::HackRequest* request,
                    v1::HackResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.challenger().Hack(*request, call.caller(), call.stop());
    });
  }

  grpc::Status Rejudge(grpc::ServerContext* context, const v1::RejudgeRequest* request,
                       grpc::ServerWriter<v1::Rejudgement>* writer) override {
    return Call(gate_, *context, __func__).Run([&](const Call& call) {
      return backend_.challenger().Rejudge(
          *request, call.caller(), [&](const auto& news) { writer->Write(news); }, call.stop());
    });
  }

  grpc::Status GetHost(grpc::ServerContext* context, const v1::GetHostRequest* /*request*/,
                       v1::Host* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.ExamineHost(call.stop());
    });
  }

 private:
  Backend& backend_;
  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJudgeHandlers(Backend& backend, Gate& gate) {
  return std::make_unique<JudgeHandlers>(backend, gate);
}

}  // namespace assay
