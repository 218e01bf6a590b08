#include "server/testing/tasks.h"

#include <array>
#include <memory>
#include <string_view>

namespace assay {
namespace {

constexpr std::string_view kLetters = "APWTMORC-";
constexpr std::array kLetterVerdicts = {v1::VERDICT_ACCEPTED,
                                        v1::VERDICT_PARTIALLY_ACCEPTED,
                                        v1::VERDICT_WRONG_ANSWER,
                                        v1::VERDICT_TIME_LIMIT_EXCEEDED,
                                        v1::VERDICT_MEMORY_LIMIT_EXCEEDED,
                                        v1::VERDICT_OUTPUT_LIMIT_EXCEEDED,
                                        v1::VERDICT_RUNTIME_ERROR,
                                        v1::VERDICT_COMPILE_ERROR,
                                        v1::VERDICT_UNSPECIFIED};

class InlineFiles final : public TaskFiles {
 public:
  absl::StatusOr<Content> Open(const StoredFile& file, const StopToken& /*stop*/) override {
    return Content::Own(file.hash);
  }
};

}  // namespace

Task MakeTask(const std::vector<std::string>& inputs) {
  Task task = {.files = std::make_shared<InlineFiles>(), .jury = std::make_shared<FakeJury>()};
  v1::Problem& problem = task.description;
  problem.set_id("echo");
  problem.set_revision("r1");
  problem.mutable_limits()->mutable_cpu_time()->set_seconds(1);
  problem.mutable_limits()->set_memory_bytes(64 * kMiB);
  for (const std::string& input : inputs) {
    task.tests.push_back(
        {.name = absl::StrCat("t", task.tests.size() + 1), .input = Content::Own(input)});
    problem.add_tests(task.tests.back().name);
  }
  problem.set_test_count(problem.tests_size());
  AddTests(task.groups, 0, problem.tests_size());
  return task;
}

FakeJury& JuryOf(const Task& task) { return dynamic_cast<FakeJury&>(*task.jury); }

Code MakeCode(const std::string& name, const std::string& text) {
  const std::string file = Path(name).filename();
  return {.name = name, .files = {{file, {.hash = text}}}, .main = file};
}

std::string TextOf(const Content& content) {
  const absl::StatusOr<std::string> text = content.Read(64 * kMiB);
  return text.ok() ? *text : text.status().ToString();
}

std::string LetterOf(v1::Verdict verdict) {
  for (size_t i = 0; i < kLetters.size(); ++i) {
    if (kLetterVerdicts.at(i) == verdict) return {kLetters[i]};
  }
  return "?";
}

v1::Verdict VerdictOfLetter(char letter) { return kLetterVerdicts.at(kLetters.find(letter)); }

}  // namespace assay
