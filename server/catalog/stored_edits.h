// What operators have changed in a problem, as files in a folder for that problem:
//
//   NAME.in      an input that AddTest has added
//   HASH.text    an input or an answer that PutTest has given
//   ~edits       a ProblemEdits. Its name sorts last, so it is stored after the files that it
//   names.

#ifndef SERVER_CATALOG_STORED_EDITS_H_
#define SERVER_CATALOG_STORED_EDITS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "assay/storage/v1/problem_edits.pb.h"
#include "server/db/file_store.h"
#include "server/task/edits.h"

namespace assay {

class StoredEdits {
 public:
  // For the data of all tests together.
  static constexpr int64_t kMaxBytes = 256 * kMiB;
  static absl::StatusOr<StoredEdits> Read(const Path& folder);
  // Far cheaper. Edits that cannot be read hide their problem.
  static bool IsHidden(const Path& folder);
  // A value that changes whenever the edits do.
  static std::string Stamp(const Path& folder);

  absl::StatusOr<TaskPtr> ApplyTo(Task task) const;

  // How many were given by PutTest.
  int test_count() const { return edits_.tests_size(); }
  v1::ProblemSettings& settings() { return *edits_.mutable_settings(); }
  // Takes a valid input, and returns the test's name.
  absl::StatusOr<std::string> AddTest(std::string_view input);
  // The test has its data inline and clean.
  absl::Status PutTest(v1::TestDefinition test);
  // `unedited` is the problem without these edits. NOT_FOUND if neither has such a test.
  absl::Status RemoveTest(const std::string& name, const Task& unedited);

  // Adds to `change` what turns the files of `before` into these, with its drafts in `drafts`.
  absl::Status Save(const StoredEdits& before, std::string_view id, const Path& drafts,
                    FileStore::CatalogChange& change) const;

 private:
  absl::Status CheckSize() const;
  std::string KeepText(std::string text);
  void DropUnusedTexts();

  storage::v1::ProblemEdits edits_;
  // The other files, by name.
  std::map<Path, std::shared_ptr<const std::string>> data_;
};

}  // namespace assay

#endif  // SERVER_CATALOG_STORED_EDITS_H_
