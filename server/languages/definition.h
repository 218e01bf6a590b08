#ifndef SERVER_LANGUAGES_DEFINITION_H_
#define SERVER_LANGUAGES_DEFINITION_H_

#include <map>
#include <string>
#include <vector>

#include "assay/v1/language.pb.h"
#include "server/os/file.h"

namespace assay {

// A language's definition, with what it stands for on this host.
struct Definition {
  v1::LanguageDefinition data;
  // The real path of its tool, or where that was looked for.
  absl::StatusOr<Path> tool;
  // What the sandbox must show for it.
  std::vector<Path> visible;
};

// Reads every ID.textproto, by id. A later folder's file replaces an earlier one's.
absl::StatusOr<std::map<std::string, Definition>> ReadDefinitions(const std::vector<Path>& folders);

// Replaces the names in braces that language.proto lists. A name that is a whole argument may stand
// for any number of arguments.
using Placeholders = std::map<std::string, std::vector<std::string>, std::less<>>;
std::vector<std::string> Expand(const google::protobuf::RepeatedPtrField<std::string>& command,
                                const Placeholders& placeholders);

}  // namespace assay

#endif  // SERVER_LANGUAGES_DEFINITION_H_
