#include "server/task/limits.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "server/os/file.h"
#include "server/task/id.h"
#include "server/text/escape.h"
#include "server/wire/allowance.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr int64_t kMostOutput = 1024 * kMiB;

bool IsMacroName(std::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name[0]) &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

}  // namespace

void AddJudgeRules(v1::Problem& problem) {
  const auto define = [&](std::string_view name) {
    if (std::ranges::count(problem.defines(), name) == 0) problem.add_defines(name);
  };
  define(kOnlineJudge);
  if (!problem.id().starts_with("boj-")) return;
  define("BOJ");
  if (!problem.allowances().empty()) return;
  problem.set_default_allowances(true);
  const auto allow = [&](const char* language, double time_factor, int seconds, int mib) {
    v1::Allowance& allowance = (*problem.mutable_allowances())[language];
    allowance.set_time_factor(time_factor);
    allowance.mutable_extra_time()->set_seconds(seconds);
    allowance.set_memory_factor(2);
    allowance.set_extra_memory_bytes(mib * kMiB);
  };
  allow("java", 2, 1, 16);
  allow("python", 3, 2, 32);
  allow("pypy", 3, 2, 128);
  allow("node", 3, 2, 0);
}

absl::Status CheckLimits(const v1::Problem& problem) {
  const v1::Limits& limits = problem.limits();
  const absl::Duration time = FromProto(limits.cpu_time());
  if (limits.has_cpu_time() && (time <= absl::ZeroDuration() || time > kLongestTime)) {
    return ProblemError(absl::StrCat("its time limit is ", absl::FormatDuration(time),
                                     ", expected more than 0 and up to 10 minutes"));
  }
  if (limits.memory_bytes() < kMiB || limits.memory_bytes() > kMostMemory) {
    return ProblemError(absl::StrCat("its memory limit is ", limits.memory_bytes(),
                                     " bytes, expected 1 MiB to 64 GiB"));
  }
  if (limits.output_bytes() < 0 || limits.output_bytes() > kMostOutput) {
    return ProblemError(absl::StrCat("its output limit is ", limits.output_bytes(),
                                     " bytes, expected up to 1 GiB"));
  }
  for (const auto& [language, allowance] : problem.allowances()) {
    if (IsInRange(allowance)) continue;
    return ProblemError(absl::StrCat("its allowance for ", Quote(language), " ", kAllowanceRule));
  }
  for (const std::string& name : problem.defines()) {
    if (!IsMacroName(name)) return ProblemError(Quote(name) + " is not a macro's name");
  }
  return absl::OkStatus();
}

absl::Status CheckInputAndOutput(const v1::Problem& problem) {
  for (const std::string& name : {problem.input_file(), problem.output_file()}) {
    if (name.empty()) continue;
    RETURN_IF_ERROR(BlameProblem("", CheckFileName(name)));
    if (problem.interactive())
      return ProblemError("an interactor leaves no use for the file " + name);
  }
  if (!problem.output_only() || (!problem.interactive() && !problem.has_harness()))
    return absl::OkStatus();
  return ProblemError("it is output-only, and so has no program for an interactor or a harness");
}

int64_t RoomForOtherOutputs(const v1::Problem& problem, const v1::Comparison& rules) {
  const bool several_are_right = problem.has_checker() || rules.has_absolute_tolerance() ||
                                 rules.has_relative_tolerance() ||
                                 absl::StrContains(rules.kattis_flags(), "tolerance");
  return several_are_right && problem.limits().output_bytes() == 0 ? 64 * kMiB : 0;
}

v1::Limits WithAllowance(v1::Limits limits, const v1::Allowance& allowance) {
  if (limits.output_bytes() == 0) limits.set_output_bytes(8 * kMiB);
  if (allowance.ByteSizeLong() == 0) return limits;
  *limits.mutable_cpu_time() =
      ToProto((FromProto(limits.cpu_time()) * std::max(1.0, allowance.time_factor())) +
              FromProto(allowance.extra_time()));
  const double memory =
      static_cast<double>(limits.memory_bytes()) * std::max(1.0, allowance.memory_factor());
  limits.set_memory_bytes(static_cast<int64_t>(memory) + allowance.extra_memory_bytes());
  return limits;
}

void OverrideLimits(const v1::Limits& overrides, v1::Limits& limits) {
  if (overrides.has_cpu_time()) limits.clear_cpu_time();  // Or seconds and nanos would mix.
  limits.MergeFrom(overrides);
}

absl::Status CheckOverrides(const v1::Limits& overrides) {
  v1::Problem problem;
  problem.mutable_limits()->set_memory_bytes(kMiB);
  OverrideLimits(overrides, *problem.mutable_limits());
  const absl::Status checked = CheckLimits(problem);
  return checked.ok()
             ? checked
             : absl::InvalidArgumentError(absl::StrCat("the request: ", checked.message()));
}

}  // namespace assay
