// Options that several commands take.

#ifndef SERVER_CLI_OPTIONS_H_
#define SERVER_CLI_OPTIONS_H_

#include <functional>
#include <string>

#include "CLI/CLI.hpp"
#include "assay/v1/problem.pb.h"
#include "google/protobuf/map.h"

namespace assay {

// For an option that may be given many times, each with one value.
CLI::Option* AddRepeatedOption(CLI::App& command, const std::string& name, const std::string& type,
                               const std::string& help,
                               const std::function<void(const std::string&)>& add);

void AddNumberOption(CLI::App& command, const char* name, const char* type, const char* help,
                     double least, double most, const std::function<void(double)>& set);

// --label KEY=VALUE.
CLI::Option* AddLabelsOption(CLI::App& command,
                             google::protobuf::Map<std::string, std::string>& labels,
                             const std::string& help);

// --time-limit, --memory-limit-mib and --output-limit-mib. `limits` is called only when one is
// given.
void AddLimitsOptions(CLI::App& command, const std::function<v1::Limits*()>& limits);

// --revision, which guards a change of a problem.
void AddRevisionOption(CLI::App& command, std::string& revision);

}  // namespace assay

#endif  // SERVER_CLI_OPTIONS_H_
