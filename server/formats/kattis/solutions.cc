// The folder submissions/ of a Kattis package.

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/formats/code.h"
#include "server/formats/kattis/kattis.h"

namespace assay {
namespace {

constexpr std::string_view kRuleKeys = "permitted required score message use_for_time_limit";
constexpr std::string_view kProgramKeys = "language entrypoint authors model_solution";

// The format has no codes for the limits on memory and output.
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

std::optional<Expectation> UsualExpectation(const std::string& label,
                                            const KattisDialect& dialect) {
  if (label == "partially_accepted")
    return Expectation{.overall = {v1::VERDICT_PARTIALLY_ACCEPTED}};
  // For each label, the permitted verdicts and the required ones.
  const std::map<std::string, std::pair<const char*, const char*>> rules = {
      {"accepted", {"AC", ""}},
      {"rejected", {"", "WA TLE RTE"}},
      {"wrong_answer", {"AC WA", "WA"}},
      {"time_limit_exceeded", {"AC TLE", "TLE"}},
      {"run_time_error", {"AC RTE", "RTE"}},
      {"brute_force", {"AC TLE RTE", "TLE RTE"}}};
  if (!rules.contains(label)) return std::nullopt;
  const Verdicts permitted = VerdictsFor(SplitWords(rules.at(label).first));
  const Verdicts required = VerdictsFor(SplitWords(rules.at(label).second));
  if (!dialect.legacy) return Expectation{.permitted = permitted, .required = required};
  // Legacy labels name the verdict of the whole. Where a validator scores, few reach the maximum.
  if (label != "accepted") return Expectation{.overall = required};
  return Expectation{.overall =
                         dialect.validator_scores ? permitted : Verdicts{v1::VERDICT_ACCEPTED}};
}

// Whether a glob, which may have {a,b}, matches the name or a folder above it.
bool Matches(const std::string& glob, const std::string& name) {
  const size_t close = glob.find('}');
  const size_t open = glob.rfind('{', close);
  if (close == std::string::npos || open == std::string::npos) {
    return fnmatch(glob.c_str(), name.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
  }
  const std::vector<std::string> choices =
      absl::StrSplit(glob.substr(open + 1, close - open - 1), ',');
  return std::ranges::any_of(choices, [&](const std::string& choice) {
    return Matches(absl::StrCat(glob.substr(0, open), choice, glob.substr(close + 1)), name);
  });
}

// Each pair of braces multiplies the work of matching.
bool CheckPatternSize(const Settings& yaml, const std::string& glob) {
  if (std::ranges::count(glob, '{') <= 3 && std::ranges::count(glob, ',') <= 60) return true;
  yaml.Fail(glob, "a pattern may have at most 3 pairs of braces and 60 commas");
  return false;
}

void Update(const Settings& yaml, Expectation& expectation) {
  for (const auto& [key, verdicts] : {std::pair("permitted", &expectation.permitted),
                                      std::pair("required", &expectation.required)}) {
    const auto codes = yaml.Words(key);
    if (codes) *verdicts = VerdictsFor(*codes);
    if (codes && verdicts->empty()) yaml.Fail(key, "expected some of AC, WA, TLE and RTE");
  }
  expectation.message = yaml.Text("message").value_or("");
  if (const auto bounds = yaml.Words("score")) {
    auto& [lowest, highest] = expectation.score.emplace();
    if (bounds->empty() || bounds->size() > 2 || !absl::SimpleAtod(bounds->front(), &lowest) ||
        !absl::SimpleAtod(bounds->back(), &highest)) {
      yaml.Fail("score", "expected one number or two");
    }
  }
}

void AddScopedExpectations(const Settings& yaml, const Task& task, Solution& solution) {
  const std::vector<std::string> own_keys = SplitWords(absl::StrCat(kRuleKeys, " ", kProgramKeys));
  for (const std::string& glob : yaml.Keys()) {
    if (std::ranges::count(own_keys, glob) > 0 || !CheckPatternSize(yaml, glob)) continue;
    Expectation scoped = {.tests = std::vector<int>(), .scope = glob};
    for (int i = 0; i < std::ssize(task.tests); ++i) {
      if (Matches(glob, task.tests[i].name)) scoped.tests->push_back(i);
    }
    if (scoped.tests->empty()) yaml.Fail(glob, "it is neither a known key nor the name of tests");
    yaml.Map(glob).AllowOnly(kRuleKeys);
    Update(yaml.Map(glob), scoped);
    solution.expectations.push_back(std::move(scoped));
  }
}

void Describe(const Settings& all, const KattisDialect& dialect, const Task& task,
              Solution& solution) {
  if (const auto usual = UsualExpectation(solution.label, dialect))
    solution.expectations = {*usual};
  std::optional<bool> chosen;
  for (const std::string& glob : all.Keys()) {
    const std::string name(absl::StripPrefix(solution.code.name, "submissions/"));
    if (!CheckPatternSize(all, glob) || !Matches(glob, name)) continue;
    const Settings yaml = all.Map(glob);
    if (const auto code = yaml.Text("language")) solution.code.languages = KattisLanguages(*code);
    if (const auto main = yaml.Text("entrypoint")) {
      solution.code.main = solution.code.files.contains(*main + ".java") ? *main + ".java" : *main;
    }
    if (const auto use = yaml.Text("use_for_time_limit"); use && use != "true")
      chosen = use == "lower";
    // The folder's own name changes its rule, and any other pattern adds one.
    if (glob != solution.label || solution.expectations.empty())
      solution.expectations.emplace_back();
    Update(yaml,
           glob == solution.label ? solution.expectations.front() : solution.expectations.back());
    AddScopedExpectations(yaml, task, solution);
  }
  const auto forbids_timeout = [](const Expectation& rule) {
    return !rule.tests && !rule.permitted.empty() &&
           !rule.permitted.contains(v1::VERDICT_TIME_LIMIT_EXCEEDED);
  };
  solution.sets_time_limit =
      chosen.value_or(dialect.legacy ? solution.label == "accepted"
                                     : std::ranges::any_of(solution.expectations, forbids_timeout));
}

}  // namespace

absl::Status ReadKattisSolutions(PackageFiles& files, const KattisDialect& dialect, Task& task) {
  ASSIGN_OR_RETURN(const Settings yaml,
                   ReadKattisSettings(files, "submissions/submissions.yaml", task));
  for (const std::string& folder : files.Children("submissions")) {
    for (const std::string& name : files.Children(folder)) {
      Solution solution = {.label = Path(folder).filename()};
      ASSIGN_OR_RETURN(solution.code, ReadKattisCode(files, name));
      Describe(yaml, dialect, task, solution);
      if (solution.label == "accepted") task.programs.references.push_back(solution.code);
      task.solutions.push_back(std::move(solution));
    }
  }
  SortFastestFirst(task.programs.references);
  return yaml.status();
}

}  // namespace assay
