#ifndef SERVER_LANGUAGES_DEFINITION_H_
#define SERVER_LANGUAGES_DEFINITION_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/v1/language.pb.h"
#include "assay/v1/problem.pb.h"
#include "server/languages/toolchain.h"
#include "server/os/file.h"

namespace assay {

// The most processes and threads that a language, or a run, may ask for.
inline constexpr int kMaxProcesses = 1024;

// A language's definition, with what it stands for on this host.
struct Definition {
  // Whether the file has one of its extensions, as it is or in lower case.
  bool IsSource(const Path& file) const;

  // Its id, or that of the language which it is a variant of.
  std::string BaseOf(const std::string& id) const {
    return data.variant_of().empty() ? id : data.variant_of();
  }

  bool TakesCompilerArguments() const;
  bool TakesRuntimeArguments() const;

  // A variant's has the fields that it inherits.
  v1::LanguageDefinition data;
  absl::StatusOr<Toolchain> toolchain = absl::NotFoundError("not installed");
};

// The languages that Assay knows, installed or not. It runs nothing.
class LanguageDefinitions {
 public:
  // Reads every ID.textproto. A later folder's file replaces an earlier one's. Pinned toolchains
  // are looked for in `toolchains`.
  static absl::StatusOr<LanguageDefinitions> Read(const std::vector<Path>& folders,
                                                  const Path& toolchains = {});

  explicit LanguageDefinitions(std::map<std::string, Definition> by_id)
      : by_id_(std::move(by_id)) {}

  const std::map<std::string, Definition>& by_id() const { return by_id_; }
  bool IsInstalled(const std::string& id) const;

  // The language `id`, or if that is empty, the one that the file's extension stands for.
  // INVALID_ARGUMENT if contestants have no such language.
  absl::StatusOr<std::string> Choose(std::string_view id, const Path& file) const;

  // The problem's allowance for the language or for the one that it is a variant of, or else the
  // language's default, if the problem takes those.
  const v1::Allowance& AllowanceOf(const std::string& id, const v1::Problem& problem) const;

  // What any of them may ask the sandbox to show.
  std::vector<Path> VisiblePaths() const;

 private:
  std::map<std::string, Definition> by_id_;
};

}  // namespace assay

#endif  // SERVER_LANGUAGES_DEFINITION_H_
