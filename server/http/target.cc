#include "server/http/target.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "boost/url/encoding_opts.hpp"
#include "boost/url/pct_string_view.hpp"
#include "server/status/status.h"

namespace assay {
namespace {

constexpr int kMaxFormFields = 1000;

absl::StatusOr<std::string> PercentDecode(std::string_view text, bool plus_is_space) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) return absl::InvalidArgumentError("a % is not followed by two hexadecimal digits");
  boost::urls::encoding_opts options;
  options.space_as_plus = plus_is_space;
  return encoded->decode(options);
}

}  // namespace

absl::Status ReadTarget(std::string_view target, HttpRequest& request) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(target, absl::MaxSplits('?', 1));
  ASSIGN_OR_RETURN(const std::string path, PercentDecode(parts.first, /*plus_is_space=*/false));
  request.path = "/" + absl::StrJoin(absl::StrSplit(path, '/', absl::SkipEmpty()), "/");
  ASSIGN_OR_RETURN(request.query, ParseForm(parts.second));
  return absl::OkStatus();
}

absl::StatusOr<std::map<std::string, std::string>> ParseForm(std::string_view text) {
  std::map<std::string, std::string> fields;
  int count = 0;
  for (const std::string_view field : absl::StrSplit(text, '&', absl::SkipEmpty())) {
    if (++count > kMaxFormFields) {
      return absl::InvalidArgumentError(
          absl::StrCat("it has more than ", kMaxFormFields, " fields"));
    }
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(field, absl::MaxSplits('=', 1));
    ASSIGN_OR_RETURN(const std::string name, PercentDecode(parts.first, /*plus_is_space=*/true));
    ASSIGN_OR_RETURN(fields[name], PercentDecode(parts.second, /*plus_is_space=*/true));
  }
  return fields;
}

}  // namespace assay
