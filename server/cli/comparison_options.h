#ifndef SERVER_CLI_COMPARISON_OPTIONS_H_
#define SERVER_CLI_COMPARISON_OPTIONS_H_

#include <CLI/CLI.hpp>
#include <functional>

#include "assay/v1/comparison.pb.h"

namespace assay {

// Adds --mode, --tolerance and the like. `comparison` is called only when one of them is given.
void AddComparisonOptions(CLI::App& command, const std::function<v1::Comparison*()>& comparison);

}  // namespace assay

#endif  // SERVER_CLI_COMPARISON_OPTIONS_H_
