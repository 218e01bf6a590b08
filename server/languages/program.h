#ifndef SERVER_LANGUAGES_PROGRAM_H_
#define SERVER_LANGUAGES_PROGRAM_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "assay/v1/submission.pb.h"
#include "server/cache/folder_cache.h"
#include "server/languages/command.h"
#include "server/languages/definition.h"
#include "server/sandbox/run.h"

namespace assay {

// The files of a program, by relative path.
using Files = std::map<std::string, std::string>;

struct Sources {
  Files files;
  // The file to start from. Without it, MainFileOf chooses.
  std::string main;
  // On the JVM, the class to start from. Without it, the one that has `main`.
  std::string main_class;
  // Macros, without values.
  std::vector<std::string> defines;
  // Such as "c++17". If the definition does not list it, its default is used.
  std::string standard;
  // Files that lie beside the others and are never in {sources}.
  Files resources;
  // Those of `files` that a compiled program must not find beside itself.
  std::set<std::string> secrets;
  // Of these, compiling heeds the arguments, the time and `plain`.
  v1::RunOptions options;
};

// A compiled program. Cheap to copy.
class Executable {
 public:
  struct Parts {
    // It must outlive the executable.
    const Definition* definition;
    std::string language;
    Placeholders placeholders;
    std::vector<std::string> defines;
    FolderCache::Handle files;
    // Null unless the language has precompiled files for running.
    FolderCache::Handle shared;
    // Whether it finds its other files by relative names.
    bool has_several_files = false;
    // For its working folder.
    std::map<std::string, Content> work_files;
    bool is_plain = false;
    // Whether a caller's arguments may have made the compiler leave something else than a program.
    bool may_not_start = false;
  };

  explicit Executable(Parts parts) : parts_(std::move(parts)) {}

  RunSpec Spec(const RunLimits& limits, const std::vector<std::string>& arguments = {}) const;

  bool IsIntact() const;
  std::string base_language() const { return parts_.definition->BaseOf(parts_.language); }
  // The file or class that it starts from.
  std::string entry_point() const;
  // Has its sources, and what was compiled from them.
  Path folder() const { return parts_.files->path / "program"; }

  // How many processes and threads its language allows.
  int processes() const { return ProcessesOf(*parts_.definition); }

  // Whether stderr has the runtime's message for running out of memory.
  bool WasRefusedMemory(const RunResult& result) const;

  // Whether stderr has the runtime's report of an exception that ended a thread. The program may
  // have gone on, and exited with code 0.
  bool HadUncaughtException(const RunResult& result) const;

 private:
  Parts parts_;
};

// A compile error is no failure of the judge, so it is a value too.
struct Build {
  v1::Compilation compilation;
  // Unset after a compile error.
  std::optional<Executable> executable;
  // One line about that error.
  std::string reason;
  // Where several standards are tried in turn, the one that this is the result of.
  std::string standard;
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_PROGRAM_H_
