#include "server/catalog/stored_edits.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"
#include "server/wire/serialise.h"

namespace assay {
namespace {

constexpr const char* kEditsFile = "~edits";
constexpr const char* kAddedExtension = ".in";
constexpr const char* kTextExtension = ".text";
constexpr std::string_view kAddedPrefix = "added/";
constexpr int64_t kMaxAddedTests = 1000;

bool IsAddedInput(const Path& file) { return file.extension() == kAddedExtension; }

std::string AddedTestName(const Path& input) {
  return absl::StrCat(kAddedPrefix, Printable(input.stem().native()));
}

Path TextFile(const Path& upload) { return upload.filename().native() + kTextExtension; }

// Returns how many it removed.
template <typename Item, typename Predicate>
size_t RemoveItems(google::protobuf::RepeatedPtrField<Item>& items, Predicate is_chosen) {
  const auto removed = std::ranges::remove_if(items, is_chosen);
  items.erase(removed.begin(), removed.end());
  return removed.size();
}

absl::StatusOr<storage::v1::ProblemEdits> ReadEditsFile(const Path& folder) {
  storage::v1::ProblemEdits edits;
  if (!IsFile(folder / kEditsFile)) return edits;
  ASSIGN_OR_RETURN(const std::string bytes,
                   BlameHost("its edits", ReadFile(folder / kEditsFile, StoredEdits::kMaxBytes)));
  if (edits.ParseFromString(bytes)) return edits;
  return ProblemError((folder / kEditsFile).native() + " is damaged");
}

}  // namespace

absl::StatusOr<StoredEdits> StoredEdits::Read(const Path& folder) {
  StoredEdits stored;
  ASSIGN_OR_RETURN(stored.edits_, ReadEditsFile(folder));
  for (const Path& file : EntriesOf(folder)) {
    if (!IsAddedInput(file) && file.extension() != kTextExtension) continue;
    ASSIGN_OR_RETURN(std::string bytes,
                     BlameProblem("added test", ReadFile(file, StoredEdits::kMaxBytes)));
    stored.data_[file.filename()] = std::make_shared<std::string>(std::move(bytes));
  }
  return stored;
}

bool StoredEdits::IsHidden(const Path& folder) {
  const absl::StatusOr<storage::v1::ProblemEdits> edits = ReadEditsFile(folder);
  return !edits.ok() || edits->settings().hidden();
}

std::string StoredEdits::Stamp(const Path& folder) {
  return FileStamp(folder) + FileStamp(folder / kEditsFile);
}

absl::StatusOr<TaskPtr> StoredEdits::ApplyTo(Task task) const {
  std::vector<v1::TestDefinition> given(edits_.tests().begin(), edits_.tests().end());
  for (v1::TestDefinition& test : given) {
    const auto input = data_.find(TextFile(test.input_upload()));
    const auto answer = data_.find(TextFile(test.answer_upload()));
    if (input == data_.end() || answer == data_.end())
      return ProblemError("the data of test " + test.name() + " is lost");
    test.set_input(*input->second);
    test.set_answer(*answer->second);
  }
  std::vector<AddedTest> added;
  for (const auto& [file, input] : data_) {
    if (IsAddedInput(file)) added.push_back({.name = AddedTestName(file), .input = *input});
  }
  const auto apply = [&]() -> absl::StatusOr<Task> {
    // A test that is given may be what keeps a group from becoming empty.
    ASSIGN_OR_RETURN(task, WithGivenTests(std::move(task), std::move(given)));
    ASSIGN_OR_RETURN(task, WithoutTests(std::move(task), {edits_.removed_tests().begin(),
                                                          edits_.removed_tests().end()}));
    return WithSettings(WithAddedTests(std::move(task), added), edits_.settings());
  };
  const std::string id = task.id();
  const bool had_tests = !task.tests.empty();
  ASSIGN_OR_RETURN(Task edited, BlameProblem(id, apply()));
  if (had_tests && edited.tests.empty()) return ProblemError(id + ": no test would be left");
  return std::make_shared<Task>(std::move(edited));
}

absl::StatusOr<std::string> StoredEdits::AddTest(std::string_view input) {
  const Path file = Sha256().Add(input).Finish().substr(0, 12) + kAddedExtension;
  data_.try_emplace(file, std::make_shared<std::string>(input));
  RETURN_IF_ERROR(CheckSize());
  return AddedTestName(file);
}

absl::Status StoredEdits::PutTest(v1::TestDefinition test) {
  if (test.name().starts_with(kAddedPrefix)) {
    return absl::InvalidArgumentError("names that start with added/ are those of AddTest");
  }
  test.set_input_upload(KeepText(std::move(*test.mutable_input())));
  test.set_answer_upload(KeepText(std::move(*test.mutable_answer())));
  RemoveItems(*edits_.mutable_removed_tests(), [&](auto& name) { return name == test.name(); });
  const auto earlier =
      std::ranges::find(*edits_.mutable_tests(), test.name(), &v1::TestDefinition::name);
  if (earlier == edits_.mutable_tests()->end()) {
    *edits_.add_tests() = std::move(test);
  } else {
    if (test.group().empty()) test.set_group(earlier->group());
    *earlier = std::move(test);
  }
  DropUnusedTexts();
  return CheckSize();
}

absl::Status StoredEdits::RemoveTest(const std::string& name, const Task& unedited) {
  const size_t count =
      std::erase_if(data_,
                    [&](auto& file) {
                      return IsAddedInput(file.first) && AddedTestName(file.first) == name;
                    }) +
      RemoveItems(*edits_.mutable_tests(), [&](auto& test) { return test.name() == name; });
  DropUnusedTexts();
  const absl::Status is_own = FindTest(unedited, name).status();
  if (is_own.ok() && std::ranges::count(edits_.removed_tests(), name) == 0)
    edits_.add_removed_tests(name);
  return count > 0 ? absl::OkStatus() : is_own;
}

absl::Status StoredEdits::Save(const StoredEdits& before, std::string_view id, const Path& drafts,
                               FileStore::CatalogChange& change) const {
  const Path folder = FileStore::AddedTestsOf(id);
  const auto put = [&](const Path& name, std::string_view bytes) {
    return WriteFile(change.puts[folder / name] = drafts / name, bytes);
  };
  if (const std::string bytes = SerialiseStably(edits_); bytes != SerialiseStably(before.edits_)) {
    if (bytes.empty()) change.removals.push_back(folder / kEditsFile);
    if (!bytes.empty()) RETURN_IF_ERROR(put(kEditsFile, bytes));
  }
  for (const auto& [name, bytes] : data_) {
    if (!before.data_.contains(name)) RETURN_IF_ERROR(put(name, *bytes));
  }
  for (const auto& [name, bytes] : before.data_) {
    if (!data_.contains(name)) change.removals.push_back(folder / name);
  }
  return absl::OkStatus();
}

absl::Status StoredEdits::CheckSize() const {
  int64_t tests = edits_.tests_size();
  int64_t bytes = 0;
  for (const auto& [file, text] : data_) {
    if (!IsAddedInput(file)) continue;
    ++tests;
    bytes += std::ssize(*text);
  }
  for (const v1::TestDefinition& test : edits_.tests()) {
    for (const std::string& name : {test.input_upload(), test.answer_upload()}) {
      if (const auto text = data_.find(TextFile(name)); text != data_.end())
        bytes += std::ssize(*text->second);
    }
  }
  if (tests <= kMaxAddedTests && bytes <= StoredEdits::kMaxBytes) return absl::OkStatus();
  return absl::FailedPreconditionError("a problem can have 1000 added tests, of 256 MiB in all");
}

std::string StoredEdits::KeepText(std::string text) {
  const std::string name = "uploads/" + Sha256().Add(text).Finish();
  data_.try_emplace(TextFile(name), std::make_shared<std::string>(std::move(text)));
  return name;
}

void StoredEdits::DropUnusedTexts() {
  std::set<Path> used;
  for (const v1::TestDefinition& test : edits_.tests())
    used.insert({TextFile(test.input_upload()), TextFile(test.answer_upload())});
  std::erase_if(
      data_, [&](auto& file) { return !IsAddedInput(file.first) && !used.contains(file.first); });
}

}  // namespace assay
