#include "server/task/solution.h"

#include <map>

namespace assay {

// Kattis has no codes for the limits on memory and output.
Verdicts VerdictsFor(const std::vector<std::string>& codes) {
  const std::map<std::string, Verdicts> meanings = {
      {"AC", {v1::VERDICT_ACCEPTED, v1::VERDICT_PARTIALLY_ACCEPTED}},
      {"WA", {v1::VERDICT_WRONG_ANSWER, v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}},
      {"TLE", {v1::VERDICT_TIME_LIMIT_EXCEEDED}},
      {"RTE",
       {v1::VERDICT_RUNTIME_ERROR, v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
        v1::VERDICT_OUTPUT_LIMIT_EXCEEDED}}};
  Verdicts verdicts;
  for (const std::string& code : codes) {
    if (!meanings.contains(code)) return {};
    verdicts.insert(meanings.at(code).begin(), meanings.at(code).end());
  }
  return verdicts;
}

std::optional<Expectation> ExpectationOfLabel(std::string_view label) {
  using Codes = std::vector<std::string>;
  const std::map<std::string_view, std::pair<Codes, Codes>> permitted_and_required = {
      {"accepted", {Codes{"AC"}, Codes{}}},
      {"rejected", {Codes{}, Codes{"WA", "TLE", "RTE"}}},
      {"wrong_answer", {Codes{"AC", "WA"}, Codes{"WA"}}},
      {"time_limit_exceeded", {Codes{"AC", "TLE"}, Codes{"TLE"}}},
      {"run_time_error", {Codes{"AC", "RTE"}, Codes{"RTE"}}},
      {"brute_force", {Codes{"AC", "TLE", "RTE"}, Codes{"TLE", "RTE"}}}};
  const auto found = permitted_and_required.find(label);
  if (found == permitted_and_required.end()) return std::nullopt;
  return Expectation{.permitted = VerdictsFor(found->second.first),
                     .required = VerdictsFor(found->second.second)};
}

}  // namespace assay
