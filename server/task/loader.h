#ifndef SERVER_TASK_LOADER_H_
#define SERVER_TASK_LOADER_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"

namespace assay {

// The files from which any process can load one revision again: from a name in the bundle to the
// file on this machine. Bundles are stored, so their names cannot change.
using Bundle = std::map<std::string, Path>;

// Makes tasks from one kind of file or folder. Thread-safe.
class TaskLoader {
 public:
  struct Match {
    std::string id;
    // Whether it gives way to another problem with that id, and so is no conflict.
    bool is_fallback = false;
  };

  virtual ~TaskLoader() = default;

  // Empty if `path` is not of this kind. `depth` is how far it lies below the path that was given.
  virtual std::optional<Match> Recognise(const Path& path, int depth) const = 0;

  // A value that changes whenever the problem's files do. Far cheaper than loading.
  virtual std::string Stamp(const Path& path) const = 0;

  virtual absl::StatusOr<Task> Load(std::string_view id, const Path& path,
                                    const StopToken& stop) const = 0;

  virtual absl::StatusOr<Bundle> ListBundle(const Path& path) const = 0;

  // The three methods below take a folder that has a bundle's files.

  virtual bool RecognisesBundle(const Path& folder) const = 0;

  // Restores what a bundle cannot hold, such as permissions. It is called once.
  virtual absl::Status CompleteBundle(const Path& /*folder*/) const { return absl::OkStatus(); }

  virtual absl::StatusOr<Task> LoadBundle(std::string_view id, const Path& folder,
                                          const StopToken& stop) const = 0;
};

}  // namespace assay

#endif  // SERVER_TASK_LOADER_H_
