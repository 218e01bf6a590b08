#ifndef SERVER_CLI_KEEP_DAYS_H_
#define SERVER_CLI_KEEP_DAYS_H_

#include <optional>

#include "CLI/CLI.hpp"
#include "absl/time/time.h"

namespace assay {

inline CLI::Option* AddKeepDaysOption(CLI::App& command, std::optional<absl::Duration>& age) {
  const auto parse = [&age](double days) {
    if (days >= 0 && days <= 36'500) {
      age = days * absl::Hours(24);
      return;
    }
    throw CLI::ValidationError("--keep-days", "expected 0 to 36500");
  };
  return command
      .add_option_function<double>("--keep-days", parse,
                                   "Delete sources, outputs and uploads that are older")
      ->type_name("N");
}

}  // namespace assay

#endif  // SERVER_CLI_KEEP_DAYS_H_
