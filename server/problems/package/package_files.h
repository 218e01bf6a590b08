#ifndef SERVER_PROBLEMS_PACKAGE_PACKAGE_FILES_H_
#define SERVER_PROBLEMS_PACKAGE_PACKAGE_FILES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/os/file.h"

namespace assay {

// The files of a package, by their paths in it. It notes which of them a loader uses, and those are
// what the revision is a hash of. Errors name the file.
class PackageFiles {
 public:
  static constexpr int kMaxFiles = 100'000;
  static constexpr int kMaxDepth = 32;
  static constexpr int64_t kMaxFileBytes = 1024 * kMiB;

  enum class Form {
    kRaw,
    // As UTF-8 with LF line ends.
    kText,
  };

  // Passes over hidden files. Follows a symbolic link only to the package or into `link_roots`.
  static absl::StatusOr<PackageFiles> List(const Path& root, std::span<const Path> link_roots);

  bool Has(const std::string& name) const { return paths_.contains(name); }
  // Its real path.
  absl::StatusOr<Path> Find(const std::string& name) const;
  bool HasFolder(const std::string& name) const;
  // The full names of the files and folders directly in `folder`, in order. The root is "".
  std::vector<std::string> Children(const std::string& folder) const;
  // Those of the files at any depth.
  std::vector<std::string> Under(const std::string& folder) const;
  // Lets a file from elsewhere stand in the package.
  void Adopt(const std::string& name, const Path& path) { paths_[name] = path; }

  // For settings: as text, and at most 16 MiB.
  absl::StatusOr<std::string> Read(const std::string& name);
  // Returns the file's hash, which is its name in a snapshot.
  absl::StatusOr<std::string> Use(const std::string& name, Form form);

  std::string UseEmpty();
  // A used text by its hash, if it is small enough to show.
  std::optional<std::string> Peek(const std::string& hash) const;

  std::string Revision() const;
  // Copies what was used. ABORTED if any of it has changed since.
  absl::Status WriteSnapshot(const Path& folder) const;

 private:
  absl::Status Walk(const Path& folder, const std::string& prefix, std::span<const Path> roots);

  // To real paths. A dangling link has an empty one.
  std::map<std::string, Path> paths_;
  int visited_ = 0;
  std::map<std::string, std::string> hashes_by_name_;
  std::map<std::pair<Path, Form>, std::string> used_;
};

// Whether a package's file or folder is one that loading passes over.
bool IsClutter(const Path& path);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_PACKAGE_FILES_H_
