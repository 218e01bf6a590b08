#include "server/http/judge0/submission_routes.h"

#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "boost/json/serialize.hpp"
#include "server/service/limits.h"
#include "server/text/decode.h"

namespace assay {
namespace {

constexpr int kMaxPerPage = 1000;

// A UUID of version 4.
absl::StatusOr<std::string> NewToken() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    return absl::InternalError("cannot draw a token");
  bytes[6] = (bytes[6] & 0x0F) | 0x40;
  bytes[8] = (bytes[8] & 0x3F) | 0x80;
  std::string token = absl::BytesToHexString({reinterpret_cast<char*>(bytes.data()), bytes.size()});
  for (const size_t place : {8, 13, 18, 23}) token.insert(place, "-");
  return token;
}

bool IsBase64(const Judge0Call& http) { return http.Parameter("base64_encoded") == "true"; }

absl::StatusOr<Judge0View> ViewOf(const Judge0Call& http) {
  return Judge0View::Of(http.Parameter("fields"), IsBase64(http));
}

std::string ConversionError(std::string_view subject) {
  return absl::StrCat("some attributes for ", subject,
                      " cannot be converted to UTF-8, use base64_encoded=true query parameter");
}

int NumberParameter(const Judge0Call& http, std::string_view name, int usual) {
  if (!http.parameters().contains(name)) return usual;
  return WholeNumberIn(http.parameters().at(name));
}

}  // namespace

SubmissionRoutes::SubmissionRoutes(Api& api, const Judge0Config& config,
                                   const CallbackHosts& callback_hosts)
    : api_(api),
      parts_(api.parts()),
      rules_{.config = config,
             .callback_hosts = callback_hosts,
             .languages = parts_.host.languages,
             .judges_alone = parts_.judges_alone} {}

void SubmissionRoutes::Create(Judge0Call& http, const CallPtr& call) const {
  const bool waits = http.Parameter("wait") == "true";
  absl::StatusOr<Judge0View> view = ViewOf(http);
  const auto create = [&]() -> absl::StatusOr<Created> {
    RETURN_IF_ERROR(CheckNotInMaintenance());
    if (waits && !rules_.config.IsOn("enable_wait_result")) {
      return absl::InvalidArgumentError("wait not allowed");
    }
    RETURN_IF_ERROR(view.status());
    return CreateOne(http.parameters(), IsBase64(http), *call);
  };
  absl::StatusOr<Created> created = create();
  if (!created.ok()) return http.Reply(*call, created.status());
  if (!created->errors.empty()) return http.Reply(*call, JsonResponse(created->errors, 422));
  if (!waits)
    return http.Reply(*call, JsonResponse({{"token", created->record.request_id()}}, 201));
  http.ForgetParameters();
  ReplyWhenEnded(std::move(created->record), *std::move(view), http, call);
}

absl::StatusOr<SubmissionRoutes::Created> SubmissionRoutes::CreateOne(const json::object& fields,
                                                                      bool is_base64,
                                                                      const Call& call) const {
  Judge0Request read = ReadJudge0Request(fields, is_base64, rules_);
  if (!read.errors.empty()) return Created{.errors = std::move(read.errors)};
  ASSIGN_OR_RETURN(*read.request.mutable_request_id(), NewToken());
  absl::StatusOr<v1::Submission> record =
      api_.submissions().CreateRun(read.request, call, std::move(read.callback_url));
  if (absl::IsInvalidArgument(
          record.status())) {  // Rails has this name for what no one field causes.
    return Created{.errors = {{"base", json::array{ToValidUtf8(record.status().message())}}}};
  }
  RETURN_IF_ERROR(record.status());
  return Created{.record = *std::move(record)};
}

void SubmissionRoutes::ReplyWhenEnded(v1::Submission record, Judge0View view, Judge0Call& http,
                                      const CallPtr& call) const {
  const JobKey key = KeyOfSubmission(*ParseSubmissionName(record.name()));
  // However the wait ends, the caller gets the token, with which they can ask again.
  auto reply = [this, queued = std::move(record), view = std::move(view), &http, call] {
    const absl::StatusOr<json::object> shown = view.Show(
        GetRecord(parts_, call->caller(), queued.name(), view.record_view()).value_or(queued));
    http.Reply(*call, JsonResponse(
                          shown.value_or(json::object{{"error", ConversionError("this submission")},
                                                      {"token", queued.request_id()}}),
                          201));
  };
  parts_.watchers.Watch(key, call->stop(),
                        [this, reply = std::move(reply)](const absl::StatusOr<JobState>& state) {
                          if (state.ok() && !state->has_ended) return true;
                          api_.ThreadsFor(CallKind::kRecords)->Post(reply);
                          return false;
                        });
}

absl::StatusOr<HttpResponse> SubmissionRoutes::CreateBatch(const Judge0Call& http,
                                                           const Call& call) const {
  RETURN_IF_ERROR(CheckNotInMaintenance());
  const json::array* const batch = FieldOf(http.parameters(), "submissions").if_array();
  RETURN_IF_ERROR(CheckBatchSize(batch == nullptr ? 0 : batch->size()));
  if (!std::ranges::all_of(*batch, &json::value::is_object)) {
    return absl::InvalidArgumentError("each submission in a batch should be an object");
  }
  json::array results;
  bool has_any = false;
  for (const json::value& fields : *batch) {
    absl::StatusOr<Created> created = CreateOne(fields.get_object(), IsBase64(http), call);
    if (!created.ok() && !has_any) return created.status();
    if (!created.ok()) {  // The tokens of those before it must not be lost.
      results.push_back(json::object{
          {"base", json::array{ToValidUtf8(ShownTo(call.caller(), created.status()).message())}}});
    } else if (!created->errors.empty()) {
      results.push_back(std::move(created->errors));
    } else {
      results.push_back(json::object{{"token", created->record.request_id()}});
      has_any = true;
    }
  }
  return JsonResponse(results, has_any ? 201 : 422);
}

absl::StatusOr<HttpResponse> SubmissionRoutes::Get(const Judge0Call& http, const Call& call) const {
  ASSIGN_OR_RETURN(const Judge0View view, ViewOf(http));
  ASSIGN_OR_RETURN(const std::string name, NameOf(http.last_part(), call));
  ASSIGN_OR_RETURN(const v1::Submission record,
                   GetRecord(parts_, call.caller(), name, view.record_view()));
  const absl::StatusOr<json::object> shown = view.Show(record);
  return shown.ok() ? JsonResponse(*shown) : Judge0Error(400, ConversionError("this submission"));
}

absl::StatusOr<HttpResponse> SubmissionRoutes::GetBatch(const Judge0Call& http,
                                                        const Call& call) const {
  ASSIGN_OR_RETURN(const Judge0View view, ViewOf(http));
  std::vector<std::string_view> tokens =
      absl::StrSplit(absl::StripAsciiWhitespace(
                         http.request().Header("tokens").value_or(http.Parameter("tokens"))),
                     absl::MaxSplits(',', kMaxBatchItems));
  // As in Ruby, an empty token has a place in the reply only if another follows.
  while (!tokens.empty() && tokens.back().empty()) tokens.pop_back();
  RETURN_IF_ERROR(CheckBatchSize(tokens.size()));
  std::vector<std::string> names;
  for (const std::string_view token : tokens) {
    const absl::StatusOr<std::string> name = NameOf(token, call);
    if (!absl::IsNotFound(name.status())) RETURN_IF_ERROR(name.status());
    names.push_back(name.value_or(""));
  }
  ASSIGN_OR_RETURN(json::array shown, ShowAll(names, view, call));
  return JsonResponse({{"submissions", std::move(shown)}});
}

absl::StatusOr<HttpResponse> SubmissionRoutes::List(const Judge0Call& http,
                                                    const Call& call) const {
  ASSIGN_OR_RETURN(const Judge0View view, ViewOf(http));
  const int64_t number = NumberParameter(http, "page", 1);
  const int64_t size = std::min(NumberParameter(http, "per_page", 20), kMaxPerPage);
  if (number <= 0) return Judge0Error(400, absl::StrCat("invalid page: ", number));
  if (size < 0) return Judge0Error(400, absl::StrCat("invalid per_page: ", size));
  ASSIGN_OR_RETURN(const NumberedPage page,
                   parts_.records.ListLabelled(kApiLabel, kJudge0Api, (number - 1) * size, size));
  ASSIGN_OR_RETURN(json::array shown, ShowAll(page.names, view, call));
  shown.erase(std::remove(shown.begin(), shown.end(), nullptr), shown.end());
  const int64_t pages = size == 0 || page.total == 0 ? 1 : (page.total + size - 1) / size;
  const json::object meta = {{"current_page", number},
                             {"next_page", number < pages ? json::value(number + 1) : nullptr},
                             {"prev_page", number > 1 ? json::value(number - 1) : nullptr},
                             {"total_pages", pages},
                             {"total_count", page.total}};
  return JsonResponse({{"submissions", std::move(shown)}, {"meta", meta}});
}

absl::StatusOr<HttpResponse> SubmissionRoutes::Delete(const Judge0Call& http,
                                                      const Call& call) const {
  RETURN_IF_ERROR(CheckNotInMaintenance());
  // In Base64, so that the last look at it cannot fail.
  ASSIGN_OR_RETURN(const Judge0View view,
                   Judge0View::Of(http.Parameter("fields"), /*is_base64=*/true));
  if (!rules_.config.IsOn("enable_submission_delete"))
    return Judge0Error(400, "delete not allowed");
  ASSIGN_OR_RETURN(const std::string name, NameOf(http.last_part(), call));
  ASSIGN_OR_RETURN(const v1::Submission record,
                   GetRecord(parts_, call.caller(), name, view.record_view()));
  if (!HasEnded(record)) {
    const int status = Judge0StatusOf(record);
    return Judge0Error(400, absl::StrCat("submission cannot be deleted because its status is ",
                                         status, " (", Judge0StatusName(status), ")"));
  }
  ASSIGN_OR_RETURN(const json::object shown, view.Show(record));
  v1::DeleteSubmissionsRequest request;
  request.add_names(name);
  RETURN_IF_ERROR(api_.records().Delete(request, call).status());
  return JsonResponse(shown);
}

absl::Status SubmissionRoutes::CheckBatchSize(size_t size) const {
  if (!rules_.config.IsOn("enable_batched_submissions")) {
    return absl::InvalidArgumentError("batched submissions are not allowed");
  }
  const auto most = static_cast<size_t>(rules_.config.Number("max_submission_batch_size"));
  if (size == 0)
    return absl::InvalidArgumentError("there should be at least one submission in a batch");
  if (size <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("number of submissions in a batch should be less than or equal to ", most));
}

absl::Status SubmissionRoutes::CheckNotInMaintenance() const {
  return rules_.config.IsOn("maintenance_mode")
             ? absl::UnavailableError("the judge is in maintenance")
             : absl::OkStatus();
}

absl::StatusOr<std::string> SubmissionRoutes::NameOf(std::string_view token,
                                                     const Call& call) const {
  const auto is_of_uuid = [](char next) { return absl::ascii_isxdigit(next) || next == '-'; };
  if (token.size() != 36 || !std::ranges::all_of(token, is_of_uuid)) {
    return absl::NotFoundError("that is not a token");
  }
  v1::ListSubmissionsRequest request;
  request.set_request_id(token);
  (*request.mutable_labels())[kApiLabel] = kJudge0Api;
  request.set_page_size(kMaxPerPage);
  ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse page, api_.records().List(request, call));
  if (page.submissions().empty()) return absl::NotFoundError("there is no such token");
  // The oldest, since another caller who has seen the token could take it for a request id.
  return page.submissions().rbegin()->name();
}

absl::StatusOr<json::array> SubmissionRoutes::ShowAll(const std::vector<std::string>& names,
                                                      const Judge0View& view,
                                                      const Call& call) const {
  json::array all;
  int64_t bytes = 0;
  for (const std::string& name : names) {
    RETURN_IF_ERROR(call.stop().Check());
    json::value& shown = all.emplace_back(nullptr);
    if (name.empty()) continue;
    const absl::StatusOr<v1::Submission> record =
        GetRecord(parts_, call.caller(), name, view.record_view());
    if (absl::IsNotFound(record.status())) continue;
    RETURN_IF_ERROR(record.status());
    absl::StatusOr<json::object> fields = view.Show(*record);
    if (!fields.ok()) return absl::InvalidArgumentError(ConversionError("one or more submissions"));
    bytes += std::ssize(json::serialize(*fields));  // Escapes can make a text six times as long.
    if (bytes > kMaxMessageBytes) {
      return absl::InvalidArgumentError(
          "the reply would be over 64 MiB; ask for fewer submissions or fields");
    }
    shown = *std::move(fields);
  }
  return all;
}

}  // namespace assay
