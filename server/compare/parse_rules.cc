#include "server/compare/parse_rules.h"

#include <cmath>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "server/text/escape.h"

namespace assay {
namespace {

absl::StatusOr<Tolerance> MakeTolerance(double absolute, double relative) {
  for (const double tolerance : {absolute, relative}) {
    if (!std::isfinite(tolerance) || tolerance < 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("a tolerance must be a finite number of at least 0, not ", tolerance));
    }
  }
  return Tolerance{.absolute = absolute, .relative = relative};
}

absl::Status SetOnce(std::string_view flag, std::string_view word, std::optional<double>& value) {
  if (value.has_value()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the Kattis flag ", flag, " sets a tolerance that is already set"));
  }
  if (!Decimal(word).valid() || !absl::SimpleAtod(word, &value.emplace())) {
    return absl::InvalidArgumentError(
        absl::StrCat("the Kattis flag ", flag, " needs a number after it, not ", Quote(word)));
  }
  return absl::OkStatus();
}

absl::StatusOr<Rules> ParseKattisFlags(std::string_view flags) {
  Rules rules = {.decode = false, .ignore_case = true};
  std::optional<double> absolute;
  std::optional<double> relative;
  const std::vector<std::string_view> words =
      absl::StrSplit(flags, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view flag = words[i];
    const bool sets_absolute = flag == "float_tolerance" || flag == "float_absolute_tolerance";
    const bool sets_relative = flag == "float_tolerance" || flag == "float_relative_tolerance";
    if (flag == "case_sensitive") {
      rules.ignore_case = false;
    } else if (flag == "space_change_sensitive") {
      rules.gaps = Gaps::kIdentical;
    } else if (sets_absolute || sets_relative) {
      const std::string_view value = ++i < words.size() ? words[i] : "";
      if (sets_absolute) RETURN_IF_ERROR(SetOnce(flag, value, absolute));
      if (sets_relative) RETURN_IF_ERROR(SetOnce(flag, value, relative));
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("unknown Kattis flag ", Quote(flag),
                       "; the flags are case_sensitive, space_change_sensitive, float_tolerance, "
                       "float_absolute_tolerance and float_relative_tolerance"));
    }
  }
  if (absolute || relative) {
    ASSIGN_OR_RETURN(rules.tolerance, MakeTolerance(absolute.value_or(0), relative.value_or(0)));
  }
  return rules;
}

}  // namespace

absl::StatusOr<Rules> ParseRules(const v1::Comparison& comparison) {
  constexpr size_t kMaxFlagBytes = 4096;
  if (comparison.kattis_flags().size() > kMaxFlagBytes) {
    return absl::InvalidArgumentError(absl::StrCat("kattis_flags has ",
                                                   comparison.kattis_flags().size(),
                                                   " bytes; the limit is ", kMaxFlagBytes));
  }
  Rules rules = {.ignore_case = comparison.ignore_case()};
  if (comparison.has_absolute_tolerance() || comparison.has_relative_tolerance()) {
    ASSIGN_OR_RETURN(rules.tolerance, MakeTolerance(comparison.absolute_tolerance(),
                                                    comparison.relative_tolerance()));
  }
  if (comparison.mode() != v1::Comparison::MODE_KATTIS && !comparison.kattis_flags().empty()) {
    return absl::InvalidArgumentError("kattis_flags need MODE_KATTIS");
  }
  switch (comparison.mode()) {
    case v1::Comparison::MODE_UNSPECIFIED:
    case v1::Comparison::MODE_TOKENS:
      return rules;
    case v1::Comparison::MODE_LINES:
      rules.gaps = Gaps::kSameLines;
      return rules;
    case v1::Comparison::MODE_EXACT:
      if (rules.tolerance) return absl::InvalidArgumentError("exact mode takes no tolerance");
      rules.gaps = Gaps::kIdentical;
      rules.decode = false;
      return rules;
    case v1::Comparison::MODE_KATTIS:
      if (rules.tolerance || rules.ignore_case) {
        return absl::InvalidArgumentError("Kattis mode takes case and tolerance from its flags");
      }
      return ParseKattisFlags(comparison.kattis_flags());
    default:
      return absl::InvalidArgumentError(
          absl::StrCat("unknown comparison mode ", static_cast<int>(comparison.mode())));
  }
}

}  // namespace assay
