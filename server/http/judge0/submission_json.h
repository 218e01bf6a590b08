// From a record to one of Judge0's submissions.

#ifndef SERVER_HTTP_JUDGE0_SUBMISSION_JSON_H_
#define SERVER_HTTP_JUDGE0_SUBMISSION_JSON_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/http/json.h"

namespace assay {

inline constexpr int kJudge0StatusCount = 14;

// The summary of a record is enough for these two.
int Judge0StatusOf(const v1::Submission& record);
int Judge0LanguageOf(const v1::Submission& record);

std::string_view Judge0StatusName(int status);
// Its id and its description.
json::object Judge0StatusJson(int status);
// Its id and its name. `toolchain` is what that calls itself.
json::object Judge0LanguageJson(int number, std::string_view toolchain);

std::string Judge0Time(absl::Time time);

// Which fields of a submission to give, and how.
class Judge0View {
 public:
  // `fields` is the parameter of that name. The error has Judge0's words.
  static absl::StatusOr<Judge0View> Of(std::string_view fields, bool is_base64);

  // What Show needs of a record.
  v1::SubmissionView record_view() const;

  // INVALID_ARGUMENT if a text is neither UTF-8 nor asked for in Base64.
  absl::StatusOr<json::object> Show(const v1::Submission& record) const;

 private:
  // In Judge0's order.
  std::vector<std::string_view> fields_;
  bool is_base64_ = false;
};

}  // namespace assay

#endif  // SERVER_HTTP_JUDGE0_SUBMISSION_JSON_H_
