#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/grader_service.grpc.pb.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/os/stop_token.h"
#include "server/rpc/call.h"
#include "server/rpc/handlers.h"
#include "server/rpc/upload_source.h"
#include "server/service/backend.h"
#include "server/service/grading_queue.h"
#include "server/status/status.h"
#include "server/wire/error.h"

namespace assay {
namespace {

using GradedSpan = std::span<absl::StatusOr<v1::Submission>>;

// Grading uses the callback API, so that a call waiting in the queue holds no thread.
class GraderHandlers final
    : public v1::GraderService::WithCallbackMethod_GradeOutput<
          v1::GraderService::WithCallbackMethod_BatchGradeOutputs<v1::GraderService::Service>> {
 public:
  GraderHandlers(Backend& backend, Gate& gate) : backend_(backend), gate_(gate) {}

  grpc::ServerUnaryReactor* GradeOutput(grpc::CallbackServerContext* context,
                                        const v1::GradeOutputRequest* request,
                                        v1::Submission* response) override {
    return Enqueue(
        *context, __func__, {{.message = request}}, [=](const Call& call, GradedSpan results) {
          if (results[0].ok()) *response = *std::move(results[0]);
          const std::string_view verdict = v1::Verdict_Name(response->verdict());
          return call.Finish(results[0].status(),
                             {{.key = "problem", .value = request->problem()},
                              {.key = "submission", .value = response->name()},
                              {.key = "verdict", .value = results[0].ok() ? verdict : ""}});
        });
  }

  grpc::ServerUnaryReactor* BatchGradeOutputs(grpc::CallbackServerContext* context,
                                              const v1::BatchGradeOutputsRequest* request,
                                              v1::BatchGradeOutputsResponse* response) override {
    GradingQueue::Requests items;
    items.reserve(request->requests_size());
    for (const auto& item : request->requests()) items.push_back({.message = &item});
    return Enqueue(*context, __func__, std::move(items), [=](const Call& call, GradedSpan results) {
      int64_t errors = 0;
      for (absl::StatusOr<v1::Submission>& result : results) {
        if (result.ok()) {
          *response->add_results()->mutable_submission() = *std::move(result);
        } else {
          *response->add_results()->mutable_error() = ToProto(result.status());
          ++errors;
        }
      }
      return call.Finish(absl::OkStatus(), {{.key = "items", .value = std::ssize(results)},
                                            {.key = "item_errors", .value = errors}});
    });
  }

  grpc::Status CompareOutput(grpc::ServerContext* context, const v1::CompareOutputRequest* request,
                             v1::CompareOutputResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call&) {
      return backend_.grader().Compare(*request);
    });
  }

  grpc::Status CreateUpload(grpc::ServerContext* context,
                            grpc::ServerReader<v1::CreateUploadRequest>* reader,
                            v1::Upload* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      UploadSource source(*reader, call.stop());
      return backend_.uploads().Create(source);
    });
  }

  grpc::Status GetSubmission(grpc::ServerContext* context, const v1::GetSubmissionRequest* request,
                             v1::Submission* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.records().Get(*request, call.caller());
    });
  }

  grpc::Status ListSubmissions(grpc::ServerContext* context,
                               const v1::ListSubmissionsRequest* request,
                               v1::ListSubmissionsResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.records().List(*request, call.caller());
    });
  }

  grpc::Status ListTimings(grpc::ServerContext* context, const v1::ListTimingsRequest* request,
                           v1::ListTimingsResponse* response) override {
    return Call(gate_, *context, __func__).Run(response, [&](const Call& call) {
      return backend_.records().Timings(*request, call.stop());
    });
  }

 private:
  // `reply` fills in the response and finishes the call.
  template <typename Reply>
  grpc::ServerUnaryReactor* Enqueue(grpc::CallbackServerContext& context, std::string_view method,
                                    GradingQueue::Requests&& requests, Reply reply) {
    grpc::ServerUnaryReactor* reactor = context.DefaultReactor();
    Call call(gate_, context, method);
    absl::Status status = call.Begin();
    if (status.ok()) {
      for (GradingRequest& request : requests) request.caller = call.caller().name;
      status = backend_.grading_queue().Push(
          {.requests = std::move(requests), .stop = call.stop(), .done = [=](GradedSpan results) {
             reactor->Finish(reply(call, results));
           }});
    }
    if (!status.ok()) reactor->Finish(call.Finish(status));
    return reactor;
  }

  Backend& backend_;
  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeGraderHandlers(Backend& backend, Gate& gate) {
  return std::make_unique<GraderHandlers>(backend, gate);
}

}  // namespace assay
