// From the fields of one of Judge0's submissions to a request of ours.

#ifndef SERVER_HTTP_JUDGE0_SUBMISSION_REQUEST_H_
#define SERVER_HTTP_JUDGE0_SUBMISSION_REQUEST_H_

#include <string>
#include <string_view>

#include "assay/v1/judge_service.pb.h"
#include "server/http/json.h"
#include "server/http/judge0/callback_hosts.h"
#include "server/http/judge0/config.h"
#include "server/languages/definition.h"

namespace assay {

// The labels of the record. Its request id is the token.
inline constexpr const char* kApiLabel = "api";
inline constexpr const char* kJudge0Api = "judge0";
inline constexpr const char* kLanguageIdLabel = "language_id";

// Where a submission in the language Executable has its source.
inline constexpr const char* kExecutableFile = "a.out";

struct Judge0Rules {
  const Judge0Config& config;
  const CallbackHosts& callback_hosts;
  const LanguageDefinitions& languages;
  // Whether a language that this host lacks is one that no worker has.
  bool judges_alone = true;
};

struct Judge0Request {
  // The run's note has, as JSON, the fields that are only echoed. There is no request id yet.
  v1::CreateSubmissionRequest request;
  std::string callback_url;
  // A list of messages for each field that is refused. If there are any, the rest is of no use.
  json::object errors;
};

Judge0Request ReadJudge0Request(const json::object& fields, bool is_base64,
                                const Judge0Rules& rules);

// With a line end after each 60 characters and the last, as Judge0 writes it.
std::string ToBase64Lines(std::string_view bytes);

// Judge0 gives decimals as strings, such as "5.0".
std::string ToDecimalText(double number);

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_SUBMISSION_REQUEST_H_
