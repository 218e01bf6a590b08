// Turns the commands of a definition into runs for the sandbox.

#ifndef SERVER_LANGUAGES_COMMAND_H_
#define SERVER_LANGUAGES_COMMAND_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assay/v1/language.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/definition.h"
#include "server/sandbox/run.h"

namespace assay {

// The names in braces that language.proto lists, with what they stand for.
using Placeholders = std::map<std::string, std::vector<std::string>, std::less<>>;
using CommandTemplate = google::protobuf::RepeatedPtrField<std::string>;

// A name that is a whole argument may stand for any number of arguments.
std::vector<std::string> Expand(const CommandTemplate& command, const Placeholders& placeholders);

// What {compiler_arguments}, {standard} and {defines} stand for. There is no standard if one of
// `others` sets it, since some compilers refuse a second.
std::vector<std::string> CompilerArguments(const v1::LanguageDefinition& data,
                                           std::string_view version, const v1::RunOptions& options);
std::vector<std::string> StandardArguments(const v1::LanguageDefinition& data,
                                           std::string_view name,
                                           const std::vector<std::string>& others = {});
std::vector<std::string> DefineArguments(const v1::LanguageDefinition& data,
                                         const std::vector<std::string>& defines);

int ProcessesOf(const Definition& language);

// {tool} and {prefix}. Here and below, the language must be installed.
Placeholders ToolPlaceholders(const Definition& language);

// One of the language's commands, with its own environment, paths, system calls and number of
// processes. A macro never replaces another variable.
RunSpec CommandSpec(const Definition& language, const CommandTemplate& command,
                    const Placeholders& placeholders, const RunLimits& limits,
                    const std::vector<std::string>& defines = {});

}  // namespace assay

#endif  // SERVER_LANGUAGES_COMMAND_H_
