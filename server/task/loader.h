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
    // Of the matches with one id, only those of the first kind count. Several of them are a
    // conflict.
    enum class Certainty {
      kSure,
      kFallback,
      // A folder that is a problem only if nothing in it is.
      kGuess,
    };

    std::string id;
    Certainty certainty = Certainty::kSure;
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
