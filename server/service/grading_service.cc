#include "server/service/grading_service.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"
#include "server/judging/check.h"
#include "server/judging/grade_outputs.h"
#include "server/os/host.h"
#include "server/os/stop_token.h"
#include "server/records/rows.h"
#include "server/service/limits.h"
#include "server/service/retries.h"
#include "server/status/status.h"
#include "server/task/jury.h"
#include "server/text/content.h"
#include "server/wire/error.h"

namespace assay {
namespace {

std::string SerialisedPayload(const v1::GradeOutputRequest& request) {
  v1::Payload payload;
  v1::Payload::Output& work = *payload.mutable_output();
  if (request.has_input()) work.set_input(request.input());
  if (request.has_test()) work.set_test(request.test());
  if (request.has_output_upload()) {
    work.set_output_upload(request.output_upload());
  } else {
    work.set_output(request.output());
  }
  if (request.has_comparison()) *work.mutable_comparison() = request.comparison();
  return payload.SerializeAsString();
}

}  // namespace

struct GradingService::Item {
  const v1::GradeOutputRequest* request = nullptr;
  std::optional<OutputJob> job;
  NewRecord record;
  absl::StatusOr<v1::Submission> result;
};

GradingService::GradingService(const ServiceParts& parts, int max_waiting_calls)
    : parts_(parts),
      queue_({.threads = 4 * std::max(2, CoreCount()),
              .threads_per_lane = std::max(2, CoreCount()),
              .max_waiting_calls = max_waiting_calls},
             [this](const GradingQueue::Requests& requests, const StopToken& stop) {
               return Grade(requests, stop);
             }) {}

absl::Status GradingService::GradeOne(const v1::GradeOutputRequest& request, const CallPtr& call) {
  const auto done = [&request, call](std::span<absl::StatusOr<v1::Submission>> results) {
    const absl::StatusOr<v1::Submission>& record = results.front();
    const std::string_view name = record.ok() ? std::string_view(record->name()) : "";
    const std::string_view verdict =
        record.ok() ? std::string_view(v1::Verdict_Name(record->verdict())) : "";
    call->FinishWith(record, {{.key = "problem", .value = request.problem()},
                              {.key = "submission", .value = name},
                              {.key = "verdict", .value = verdict}});
  };
  return queue_.Push({.requests = {{.message = &request, .caller = call->caller().name}},
                      .stop = call->stop(),
                      .done = done});
}

absl::Status GradingService::GradeBatch(const v1::BatchGradeOutputsRequest& request,
                                        const CallPtr& call) {
  GradingQueue::Requests items;
  items.reserve(request.requests_size());
  for (const auto& item : request.requests())
    items.push_back({.message = &item, .caller = call->caller().name});
  const auto done = [call](std::span<absl::StatusOr<v1::Submission>> results) {
    v1::BatchGradeOutputsResponse response;
    int64_t errors = 0;
    for (absl::StatusOr<v1::Submission>& result : results) {
      if (result.ok()) {
        *response.add_results()->mutable_submission() = *std::move(result);
      } else {
        *response.add_results()->mutable_error() = ToProto(result.status());
        ++errors;
      }
    }
    call->Send(response);
    call->Finish(absl::OkStatus(), {{.key = "items", .value = std::ssize(results)},
                                    {.key = "item_errors", .value = errors}});
  };
  return queue_.Push({.requests = std::move(items), .stop = call->stop(), .done = done});
}

template <typename Request>
absl::StatusOr<Content> GradingService::OutputOf(const Request& request) const {
  if (request.has_output_upload()) return parts_.uploads.Find(request.output_upload());
  return Content::Borrow(request.output());
}

Results<v1::Submission> GradingService::Grade(std::span<const GradingRequest> requests,
                                              const StopToken& stop) {
  std::vector<Item> items(requests.size());
  std::map<std::string_view, std::vector<Item*>> by_problem;
  for (size_t i = 0; i < requests.size(); ++i) {
    Item& item = items[i];
    item.request = requests[i].message;
    if (const absl::Status status = Prepare(item, requests[i].caller); !status.ok())
      item.result = status;
    if (item.job) by_problem[item.request->problem()].push_back(&item);
  }
  for (const auto& [id, group] : by_problem) GradeProblem(group, stop);
  if (const absl::Status stopped = stop.Check(); !stopped.ok()) return {requests.size(), stopped};
  Record(items);

  Results<v1::Submission> results;
  results.reserve(items.size());
  for (Item& item : items) results.push_back(std::move(item.result));
  return results;
}

absl::Status GradingService::Prepare(Item& item, std::string_view caller) {
  const v1::GradeOutputRequest& request = *item.request;
  item.record.payload = SerialisedPayload(request);
  ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                   FindRetried(parts_.records, request, request.problem(), caller, item.record));
  if (first) {
    item.result = *std::move(first);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const ChosenInput input, ChosenInput::Of(request));
  ASSIGN_OR_RETURN(Content output, OutputOf(request));
  item.job = {.input = input,
              .output = std::move(output),
              .comparison = request.has_comparison() ? &request.comparison() : nullptr};
  return absl::OkStatus();
}

void GradingService::GradeProblem(std::span<Item* const> items, const StopToken& stop) {
  std::vector<OutputJob> jobs;
  for (const Item* item : items) jobs.push_back(item->job.value_or(OutputJob()));
  const auto problem = parts_.catalog.Find(items.front()->request->problem(), stop);
  Results<v1::Submission> results = problem.ok()
                                        ? GradeOutputs(**problem, jobs, stop)
                                        : Results<v1::Submission>(jobs.size(), problem.status());
  for (size_t i = 0; i < items.size(); ++i) items[i]->result = std::move(results[i]);
}

void GradingService::Record(std::span<Item> items) {
  std::vector<Item*> graded;
  std::vector<NewRecord> records;
  records.reserve(items.size());
  for (Item& item : items) {
    if (absl::IsInternal(item.result.status())) parts_.metrics.CountFailure("output");
    if (!item.job || !item.result.ok()) continue;
    item.result->MergeFrom(item.record.submission);  // Its labels.
    item.record.submission = *std::move(item.result);
    graded.push_back(&item);
    records.push_back(std::move(item.record));
  }
  Results<v1::Submission> stored = parts_.records.Insert(std::move(records));
  for (size_t i = 0; i < graded.size(); ++i) {
    if (stored[i].ok()) parts_.metrics.CountVerdict(*stored[i]);
    graded[i]->result = std::move(stored[i]);
  }
}

absl::StatusOr<v1::CompareOutputResponse> GradingService::Compare(
    const v1::CompareOutputRequest& request, const Call& /*call*/) const {
  ASSIGN_OR_RETURN(const Content answer, request.has_answer_upload()
                                             ? parts_.uploads.Find(request.answer_upload())
                                             : Content::Borrow(request.answer()));
  ASSIGN_OR_RETURN(const Content output, OutputOf(request));
  ASSIGN_OR_RETURN(CheckResult result, CompareContents(answer, output, request.comparison()));
  v1::CompareOutputResponse response;
  RecordCheckResult(std::move(result), response);
  return response;
}

}  // namespace assay
