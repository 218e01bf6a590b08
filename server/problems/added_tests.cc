#include "server/problems/added_tests.h"

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/os/temp_folder.h"
#include "server/status/status.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

constexpr size_t kMaxAddedTests = 1000;

std::vector<Path> InputsIn(const Path& folder) {
  std::vector<Path> inputs = ListFolder(folder).value_or(std::vector<Path>());
  std::erase_if(inputs, [](const Path& file) { return file.extension() != ".in"; });
  return inputs;
}

std::string TestName(const Path& input) { return "added/" + Printable(input.stem().native()); }

class Extended final : public Problem {
 public:
  Extended(std::shared_ptr<Problem> base, v1::Problem description, std::vector<std::string> inputs)
      : base_(std::move(base)), description_(std::move(description)), inputs_(std::move(inputs)) {}

  const v1::Problem& description() const override { return description_; }

  absl::StatusOr<Case> GetTest(int index, const StopToken& stop) override {
    const int added = index - base_->description().tests_size();
    if (added < 0) return base_->GetTest(index, stop);
    return JudgeFailure("test " + description_.tests(index),
                        std::move(Solve({inputs_[added]}, stop).front()));
  }

  Results<Case> Solve(std::vector<std::string> inputs, const StopToken& stop) override {
    return base_->Solve(std::move(inputs), stop);
  }
  absl::StatusOr<Generated> Generate(const Recipe& recipe, const StopToken& stop) override {
    return base_->Generate(recipe, stop);
  }
  Results<Ruling> RunChecker(std::span<const Attempt> attempts, const StopToken& stop) override {
    return base_->RunChecker(attempts, stop);
  }
  Jury* jury() override { return base_->jury(); }
  void ReleaseIdle(absl::Duration age) override { base_->ReleaseIdle(age); }

 private:
  const std::shared_ptr<Problem> base_;
  const v1::Problem description_;
  const std::vector<std::string> inputs_;
};

}  // namespace

absl::StatusOr<std::string> SaveAddedTest(Shelf& shelf, const Path& folder,
                                          std::string_view input) {
  const Path file = folder / (Sha256().Add(input).Finish().substr(0, 12) + ".in");
  if (IsFile(shelf.folder() / file)) return TestName(file);
  const std::vector<Path> earlier = InputsIn(shelf.folder() / folder);
  int64_t bytes = std::ssize(input);
  for (const Path& other : earlier) bytes += FileSize(other);
  if (earlier.size() >= kMaxAddedTests || bytes > 256 * kMiB) {
    return absl::FailedPreconditionError("a problem can have 1000 added tests, of 256 MiB in all");
  }

  ASSIGN_OR_RETURN(const TempFolder draft, TempFolder::Create(shelf.drafts()));
  RETURN_IF_ERROR(WriteFile(draft.path() / "input", input));
  RETURN_IF_ERROR(shelf.Put(file, draft.path() / "input"));
  return TestName(file);
}

absl::StatusOr<std::shared_ptr<Problem>> WithAddedTests(std::shared_ptr<Problem> problem,
                                                        const Path& folder) {
  const std::vector<Path> files = InputsIn(folder);
  if (files.empty()) return problem;
  v1::Problem description = problem->description();
  Sha256 revision;
  revision.AddField(description.revision());
  std::vector<std::string> inputs;
  for (const Path& file : files) {
    ASSIGN_OR_RETURN(const std::string input,
                     JudgeFailure("added test", ReadFile(file, 256 * kMiB)));
    inputs.push_back(CleanInput(input));
    revision.AddField(input);
    description.add_tests(TestName(file));
  }
  description.set_test_count(description.tests_size());
  description.set_revision(revision.Finish().substr(0, Problem::kRevisionLength));
  return std::make_shared<Extended>(std::move(problem), std::move(description), std::move(inputs));
}

}  // namespace assay
