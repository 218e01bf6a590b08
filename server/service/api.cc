#include "server/service/api.h"

#include <string>
#include <utility>

#include "absl/log/log.h"
#include "server/service/change_stream.h"
#include "server/service/export_problem.h"
#include "server/service/rejudge_service.h"
#include "server/service/roles.h"
#include "server/service/upload_source.h"

namespace assay {
namespace {

// Each method has a request type of its own.
const google::protobuf::MethodDescriptor* MethodThatTakes(
    const google::protobuf::Descriptor* request) {
  const google::protobuf::ServiceDescriptor* service = request->file()->service(0);
  for (int i = 0; i < service->method_count(); ++i) {
    if (service->method(i)->input_type() == request) return service->method(i);
  }
  LOG(FATAL) << "no method takes a " << request->name();
}

// Keeps a request for as long as anybody has its call.
template <typename Request>
struct CallWithRequest {
  CallPtr call;
  Request request;
};

}  // namespace

template <typename Request>
void Api::AddMethod(CallKind kind, std::function<absl::Status(const CallPtr&)> start) {
  const google::protobuf::MethodDescriptor* const descriptor =
      MethodThatTakes(Request::descriptor());
  methods_.push_back({.descriptor = descriptor,
                      .name = descriptor->name(),
                      .kind = kind,
                      .least_role = LeastRoleFor(descriptor->name()),
                      .start = std::move(start)});
}

template <typename Request, typename Handler>
void Api::AddAsync(CallKind kind, const Handler& start) {
  ThreadPool* const threads = ThreadsFor(kind);
  const auto receive_and_start = [kind, threads, start](const CallPtr& bare) {
    const auto both = std::make_shared<CallWithRequest<Request>>(bare);
    const CallPtr call(both, bare.get());
    const Request& request = both->request;
    RETURN_IF_ERROR(call->Receive(both->request).status());
    if (kind != CallKind::kGrading) RETURN_IF_ERROR(call->HoldRequest());
    if (threads == nullptr) return start(request, call);
    threads->Post([start, &request, call] {
      absl::Status started = call->stop().Check();
      if (started.ok()) started = start(request, call);
      if (!started.ok()) call->Finish(started);
    });
    return absl::OkStatus();
  };
  AddMethod<Request>(kind, receive_and_start);
}

template <typename Service, typename Reply, typename Request>
void Api::Add(CallKind kind, const Service& service,
              absl::StatusOr<Reply> (Service::*method)(const Request&, const Call&) const) {
  AddAsync<Request>(kind, [&service, method](const Request& request, const CallPtr& call) {
    call->FinishWith((service.*method)(request, *call));
    return absl::OkStatus();
  });
}

template <typename Request, typename Handler>
void Api::AddUpload(const Handler& work) {
  const auto start = [this, work](const CallPtr& call) {
    uploading_threads_.Post([work, call] {
      UploadSource<Request> source(*call);
      call->FinishWith(work(source, *call));
    });
    return absl::OkStatus();
  };
  AddMethod<Request>(CallKind::kUploading, start);
}

Api::Api(const ServiceParts& parts, Gate& gate, ThreadPool& record_threads, int max_grading_calls,
         HostReporter report_host)
    : parts_(parts),
      gate_(gate),
      report_host_(std::move(report_host)),
      problems_(parts),
      editing_(parts),
      records_(parts),
      submissions_(parts),
      runs_(parts),
      hardening_(parts),
      grading_(parts, max_grading_calls),
      record_threads_(record_threads) {
  using enum CallKind;
  using std::bind_front;
  Add(kComputing, problems_, &ProblemService::List);
  Add(kComputing, problems_, &ProblemService::Get);
  Add(kComputing, problems_, &ProblemService::Solve);
  Add(kComputing, problems_, &ProblemService::Generate);
  Add(kComputing, problems_, &ProblemService::ListTests);
  Add(kComputing, problems_, &ProblemService::GetTest);

  Add(kComputing, editing_, &EditingService::Put);
  Add(kComputing, editing_, &EditingService::Update);
  Add(kComputing, editing_, &EditingService::Delete);
  Add(kComputing, editing_, &EditingService::AddTest);
  Add(kComputing, editing_, &EditingService::PutTest);
  Add(kComputing, editing_, &EditingService::RemoveTest);
  AddUpload<v1::UploadProblemRequest>(
      [this](auto& zip, const Call& call) -> absl::StatusOr<v1::Problem> {
        ASSIGN_OR_RETURN(const v1::UploadProblemRequest* const first, zip.First());
        return editing_.Upload(std::string(first->problem()), first->hidden(), zip, call.stop());
      });

  AddAsync<v1::GradeOutputRequest>(kGrading, bind_front(&GradingService::GradeOne, &grading_));
  AddAsync<v1::BatchGradeOutputsRequest>(kGrading,
                                         bind_front(&GradingService::GradeBatch, &grading_));
  Add(kComputing, grading_, &GradingService::Compare);
  AddUpload<v1::CreateUploadRequest>(
      [this](Source& file, const Call&) { return parts_.uploads.Create(file); });
  Add(kRecords, records_, &RecordService::Get);
  Add(kRecords, records_, &RecordService::List);
  Add(kComputing, records_, &RecordService::Timings);
  Add(kComputing, records_, &RecordService::BatchGet);
  Add(kComputing, records_, &RecordService::Delete);
  AddAsync<v1::WatchChangesRequest>(kStreaming, [this](const auto& request, const CallPtr& call) {
    return StreamChanges(request, call, parts_);
  });

  Add(kSubmitting, submissions_, &SubmissionService::Create);
  Add(kRecords, submissions_, &SubmissionService::Cancel);
  AddAsync<v1::WatchSubmissionRequest>(kWatching,
                                       bind_front(&SubmissionService::Watch, &submissions_));
  AddAsync<v1::WaitSubmissionRequest>(kWatching,
                                      bind_front(&SubmissionService::Wait, &submissions_));
  AddAsync<v1::RunProgramRequest>(kRunning, bind_front(&RunService::Run, &runs_));
  AddAsync<v1::HackRequest>(kRunning, bind_front(&RunService::Hack, &runs_));
  AddAsync<v1::StressRequest>(kRunning, bind_front(&RunService::Stress, &runs_));
  AddAsync<v1::VerifyProblemRequest>(kRunning, bind_front(&RunService::Verify, &runs_));
  AddAsync<v1::HardenProblemRequest>(kRunning, bind_front(&HardenService::Harden, &hardening_));
  AddAsync<v1::ExportProblemRequest>(kComputing, [this](const auto& request, const CallPtr& call) {
    call->Finish(ExportProblem(request, *call, parts_));
    return absl::OkStatus();
  });
  AddAsync<v1::RejudgeRequest>(kComputing, [this](const auto& request, const CallPtr& call) {
    return Rejudge(request, call, parts_);
  });
  AddAsync<v1::GetHostRequest>(kComputing, [this](const auto& request, const CallPtr& call) {
    call->FinishWith(DescribeHost(request, call->stop()));
    return absl::OkStatus();
  });
}

void Api::Start(const Method& method, const Credentials& credentials, CallTransport& transport) {
  const auto call = std::make_shared<Call>(method.name, transport, parts_.log, parts_.metrics);
  absl::Status started = call->Begin(gate_, method.kind, method.least_role, credentials);
  if (started.ok()) started = method.start(call);
  if (!started.ok()) call->Finish(started);
}

ThreadPool* Api::ThreadsFor(CallKind kind) {
  switch (kind) {
    case CallKind::kGrading:
    case CallKind::kWatching:
      break;
    case CallKind::kStreaming:
    case CallKind::kRecords:
      return &record_threads_;
    case CallKind::kSubmitting:
      return &submitting_threads_;
    case CallKind::kRunning:
      return &running_threads_;
    case CallKind::kComputing:
      return &computing_threads_;
    case CallKind::kUploading:
      return &uploading_threads_;
  }
  return nullptr;
}

}  // namespace assay
