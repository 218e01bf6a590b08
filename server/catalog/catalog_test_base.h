#ifndef SERVER_CATALOG_CATALOG_TEST_BASE_H_
#define SERVER_CATALOG_CATALOG_TEST_BASE_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/time/clock.h"
#include "gtest/gtest.h"
#include "server/catalog/catalog_editor.h"
#include "server/testing/status_text.h"
#include "server/testing/tasks.h"
#include "server/testing/test_folder.h"

namespace assay {

// Loads the files ID.task, ID.fallback and ID.zip. A file's text is its stamp and its revision,
// except that "broken" fails as the problem's fault and "unlucky" as the host's.
class FakeLoader final : public TaskLoader {
 public:
  explicit FakeLoader(std::atomic<int>& loads) : loads_(loads) {}

  std::optional<Match> Recognise(const Path& path, int /*depth*/) const override {
    const Path extension = path.extension();
    if (extension != ".task" && extension != ".fallback" && extension != ".zip")
      return std::nullopt;
    return Match{.id = path.stem(),
                 .certainty = extension == ".fallback" ? Match::Certainty::kFallback
                                                       : Match::Certainty::kSure};
  }

  std::string Stamp(const Path& path) const override { return TextOf(Content::File(path)); }

  absl::StatusOr<Task> Load(std::string_view id, const Path& path,
                            const StopToken& /*stop*/) const override {
    ++loads_;
    const std::string text = Stamp(path);
    if (text == "broken") return ProblemError("it is broken");
    if (text == "unlucky") return absl::InternalError("the disk is full");
    Task task = MakeTask({"1"});
    task.description.set_id(id);
    task.description.set_revision(text);
    return task;
  }

  absl::StatusOr<Bundle> ListBundle(const Path& path) const override {
    return Bundle{{"file", path}};
  }

  bool RecognisesBundle(const Path& folder) const override { return IsFile(folder / "file"); }

  absl::StatusOr<Task> LoadBundle(std::string_view id, const Path& folder,
                                  const StopToken& stop) const override {
    return Load(id, folder / "file", stop);
  }

 private:
  std::atomic<int>& loads_;
};

class CatalogTestBase : public testing::Test {
 protected:
  // A folder's stamp has the resolution of the kernel's timer, so changes must be a tick apart.
  static void WaitForNextTick() { absl::SleepFor(absl::Milliseconds(20)); }

  // Into the problem folder.
  void Write(const FileTexts& files) {
    folder_.Write("problems", files);
    WaitForNextTick();
  }

  // Writes the files and opens a new catalog. Returns "ok" or the error.
  std::string Open(const FileTexts& files) {
    folder_.Write(data_ / FileStore::kPackages, {});
    Write(files);
    catalog_ = nullptr;
    Loaders loaders;
    loaders.push_back(std::make_unique<FakeLoader>(loads_));
    absl::StatusOr<std::unique_ptr<Catalog>> opened =
        Catalog::Open(options_, std::move(loaders), *files_);
    if (!opened.ok()) return StatusText(opened);
    catalog_ = *std::move(opened);
    editor_.emplace(*catalog_, *files_);
    return "ok";
  }

  static std::string RevisionOf(const absl::StatusOr<TaskPtr>& task) {
    return task.ok() ? (*task)->revision() : StatusText(task);
  }

  std::string Find(std::string_view id) { return RevisionOf(catalog_->Find(id, {})); }

  TestFolder folder_;
  const Path data_ = folder_.Write("data", {});
  const std::unique_ptr<FileStore> files_ = MakeFolderFileStore(data_);
  Catalog::Options options_ = {
      .folders = {folder_.path() / "problems"}, .data_folder = data_, .idle_time = absl::Hours(1)};
  std::atomic<int> loads_ = 0;
  std::unique_ptr<Catalog> catalog_;
  std::optional<CatalogEditor> editor_;
};

}  // namespace assay

#endif  // SERVER_CATALOG_CATALOG_TEST_BASE_H_
