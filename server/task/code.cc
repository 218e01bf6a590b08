#include "server/task/code.h"

#include <algorithm>

#include "absl/strings/str_replace.h"

namespace assay {
namespace {

std::vector<std::string> ArgumentsFor(const Code& validator, const TestSettings& settings) {
  std::vector<std::string> arguments;
  const Path name = validator.name;
  for (const Path& key : {Path(), name.stem(), name.filename()}) {
    const auto found = settings.validator_arguments.find(key);
    if (found != settings.validator_arguments.end()) arguments = found->second;
  }
  arguments.insert(arguments.end(), settings.arguments.begin(), settings.arguments.end());
  return arguments;
}

}  // namespace

std::vector<Code> JuryPrograms::Deciding() const {
  std::vector<Code> programs = checkers;
  for (const std::optional<Code>* program : {&interactor, &grader, &scorer, &static_validator}) {
    if (*program) programs.push_back(**program);
  }
  return programs;
}

std::vector<Code> JuryPrograms::AllButReferences() const {
  std::vector<Code> programs = validators;
  for (const std::vector<Code>& some : {Deciding(), generators}) {
    programs.insert(programs.end(), some.begin(), some.end());
  }
  std::erase_if(programs, [](const Code& code) { return code.is_optional; });
  return programs;
}

std::vector<ValidatorCall> JuryPrograms::ValidatorCallsFor(const TestSettings& settings) const {
  if (settings.validator_calls) return *settings.validator_calls;
  std::vector<ValidatorCall> calls;
  calls.reserve(validators.size());
  for (const Code& validator : validators) {
    calls.push_back({.validator = calls.size(), .arguments = ArgumentsFor(validator, settings)});
  }
  return calls;
}

absl::StatusOr<std::string> WithConstants(std::string_view text, const Constants& constants) {
  size_t longest = 0;
  for (const auto& [name, value] : constants) longest = std::max(longest, value.size());
  if (std::ranges::count(text, '{') / 2 * longest > 64 * kMiB) {
    return absl::InvalidArgumentError("its constants could add more than the limit of 64 MiB");
  }
  return absl::StrReplaceAll(text, constants);
}

}  // namespace assay
