#ifndef SERVER_SERVICE_API_H_
#define SERVER_SERVICE_API_H_

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "server/os/thread_pool.h"
#include "server/service/call.h"
#include "server/service/editing_service.h"
#include "server/service/gate.h"
#include "server/service/grading_service.h"
#include "server/service/harden_service.h"
#include "server/service/problem_service.h"
#include "server/service/record_service.h"
#include "server/service/run_service.h"
#include "server/service/submission_service.h"

namespace assay {

// Every method of the API, for any transport: who may call it, which threads it runs on, and which
// service does it. Thread-safe. All calls must have finished before it is destroyed.
class Api {
 public:
  struct Method {
    // Null for one that a transport has made.
    const google::protobuf::MethodDescriptor* descriptor = nullptr;
    std::string_view name;
    CallKind kind = CallKind::kComputing;
    Role least_role = Role::kAdmin;
    // Reads the request and begins the work. Unless it fails, it finishes the call in time.
    std::function<absl::Status(const CallPtr&)> start;
  };

  using HostReporter =
      std::function<absl::StatusOr<v1::Host>(const v1::GetHostRequest&, const StopToken&)>;

  // `record_threads` are for work that only waits for the database.
  Api(const ServiceParts& parts, Gate& gate, ThreadPool& record_threads, int max_grading_calls,
      HostReporter report_host);

  const std::vector<Method>& methods() const { return methods_; }

  // Never blocks. The caller is checked before their request is parsed.
  void Start(const Method& method, const Credentials& credentials, CallTransport& transport);

  // For a transport that serves another API with these services.

  // Null for the kinds that never block.
  ThreadPool* ThreadsFor(CallKind kind);
  const Gate& gate() const { return gate_; }
  const ServiceParts& parts() const { return parts_; }
  const RecordService& records() const { return records_; }
  const SubmissionService& submissions() const { return submissions_; }
  absl::StatusOr<v1::Host> DescribeHost(const v1::GetHostRequest& request,
                                        const StopToken& stop) const {
    return report_host_(request, stop);
  }

  int waiting_grading_calls() { return grading_.waiting_calls(); }

 private:
  // For a method whose `start` takes the request and the call, and is like Method::start.
  template <typename Request, typename Handler>
  void AddAsync(CallKind kind, const Handler& start);
  // For one that returns its reply.
  template <typename Service, typename Reply, typename Request>
  void Add(CallKind kind, const Service& service,
           absl::StatusOr<Reply> (Service::*method)(const Request&, const Call&) const);
  // For one whose `work` takes an UploadSource and the call, and returns the reply.
  template <typename Request, typename Handler>
  void AddUpload(const Handler& work);
  template <typename Request>
  void AddMethod(CallKind kind, std::function<absl::Status(const CallPtr&)> start);

  const ServiceParts parts_;
  Gate& gate_;
  const HostReporter report_host_;
  const ProblemService problems_;
  const EditingService editing_;
  const RecordService records_;
  const SubmissionService submissions_;
  const RunService runs_;
  const HardenService hardening_;
  GradingService grading_;
  std::vector<Method> methods_;
  ThreadPool& record_threads_;
  // Each has more threads than one submitter may have calls.
  ThreadPool submitting_threads_{64};
  ThreadPool running_threads_{64};
  ThreadPool computing_threads_{128};
  ThreadPool uploading_threads_{128};
};

}  // namespace assay

#endif  // SERVER_SERVICE_API_H_
