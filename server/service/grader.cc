#include "server/service/grader.h"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/submission.pb.h"
#include "server/grading/check.h"
#include "server/grading/grade_outputs.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"
#include "server/service/limits.h"
#include "server/service/retries.h"
#include "server/status/status.h"
#include "server/store/rows.h"
#include "server/text/content.h"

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

struct Grader::Item {
  const v1::GradeOutputRequest* request = nullptr;
  std::optional<OutputJob> job;
  NewRecord record;
  absl::StatusOr<v1::Submission> result;
};

template <typename Request>
absl::StatusOr<Content> Grader::OutputOf(const Request& request) const {
  if (request.has_output_upload()) return uploads_.Find(request.output_upload());
  return Content::Borrow(request.output());
}

Results<v1::Submission> Grader::Grade(std::span<const GradingRequest> requests,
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

absl::Status Grader::Prepare(Item& item, std::string_view caller) {
  const v1::GradeOutputRequest& request = *item.request;
  item.record.payload = SerialisedPayload(request);
  ASSIGN_OR_RETURN(std::optional<v1::Submission> first,
                   FindRetried(store_, request, caller, item.record));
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

void Grader::GradeProblem(std::span<Item* const> items, const StopToken& stop) {
  std::vector<OutputJob> jobs;
  for (const Item* item : items) jobs.push_back(item->job.value_or(OutputJob()));
  const auto problem = catalog_.Find(items.front()->request->problem(), stop);
  Results<v1::Submission> results = problem.ok()
                                        ? GradeOutputs(**problem, jobs, stop)
                                        : Results<v1::Submission>(jobs.size(), problem.status());
  for (size_t i = 0; i < items.size(); ++i) items[i]->result = std::move(results[i]);
}

void Grader::Record(std::span<Item> items) {
  std::vector<Item*> graded;
  std::vector<NewRecord> records;
  records.reserve(items.size());
  for (Item& item : items) {
    if (absl::IsInternal(item.result.status())) metrics_.CountFailure("output");
    if (!item.job || !item.result.ok()) continue;
    item.result->MergeFrom(item.record.submission);  // Its labels.
    item.record.submission = *std::move(item.result);
    graded.push_back(&item);
    records.push_back(std::move(item.record));
  }
  Results<v1::Submission> stored = store_.Insert(std::move(records));
  for (size_t i = 0; i < graded.size(); ++i) {
    if (stored[i].ok()) metrics_.CountVerdict(*stored[i]);
    graded[i]->result = std::move(stored[i]);
  }
}

absl::StatusOr<v1::CompareOutputResponse> Grader::Compare(
    const v1::CompareOutputRequest& request) const {
  ASSIGN_OR_RETURN(const Content answer, request.has_answer_upload()
                                             ? uploads_.Find(request.answer_upload())
                                             : Content::Borrow(request.answer()));
  ASSIGN_OR_RETURN(const Content output, OutputOf(request));
  ASSIGN_OR_RETURN(Ruling ruling, CompareContents(answer, output, request.comparison()));
  v1::CompareOutputResponse response;
  RecordRuling(std::move(ruling), response);
  return response;
}

}  // namespace assay
