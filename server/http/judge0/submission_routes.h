#ifndef SERVER_HTTP_JUDGE0_SUBMISSION_ROUTES_H_
#define SERVER_HTTP_JUDGE0_SUBMISSION_ROUTES_H_

#include <string>
#include <string_view>

#include "server/http/judge0/judge0_call.h"
#include "server/http/judge0/submission_json.h"
#include "server/http/judge0/submission_request.h"

namespace assay {

// Judge0's routes under /submissions. A submission is a recorded run. Thread-safe.
class SubmissionRoutes {
 public:
  // The references must outlive it.
  SubmissionRoutes(Api& api, const Judge0Config& config, const CallbackHosts& callback_hosts);

  // It finishes the call, at once or when the submission ends.
  void Create(Judge0Call& http, const CallPtr& call) const;

  absl::StatusOr<HttpResponse> CreateBatch(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> Get(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> GetBatch(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> List(const Judge0Call& http, const Call& call) const;
  absl::StatusOr<HttpResponse> Delete(const Judge0Call& http, const Call& call) const;

 private:
  // The record, or else the errors of its fields.
  struct Created {
    v1::Submission record;
    json::object errors;
  };

  absl::StatusOr<Created> CreateOne(const json::object& fields, bool is_base64,
                                    const Call& call) const;
  void ReplyWhenEnded(v1::Submission record, Judge0View view, Judge0Call& http,
                      const CallPtr& call) const;
  absl::Status CheckBatchSize(size_t size) const;
  absl::Status CheckNotInMaintenance() const;

  absl::StatusOr<std::string> NameOf(std::string_view token, const Call& call) const;
  // With null for a name that is empty or gone.
  absl::StatusOr<json::array> ShowAll(const std::vector<std::string>& names, const Judge0View& view,
                                      const Call& call) const;

  Api& api_;
  const ServiceParts& parts_;
  const Judge0Rules rules_;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_SUBMISSION_ROUTES_H_
