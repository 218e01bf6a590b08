#include "server/cli/options.h"

#include <cmath>
#include <cstdint>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/cli/command.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {

CLI::Option* AddRepeatedOption(CLI::App& command, const std::string& name, const std::string& type,
                               const std::string& help,
                               const std::function<void(const std::string&)>& add) {
  return command.add_option_function<std::string>(name, add, help + "; may be repeated")
      ->trigger_on_parse()
      ->type_name(type);
}

CLI::Option* AddLabelsOption(CLI::App& command,
                             google::protobuf::Map<std::string, std::string>& labels,
                             const std::string& help) {
  return AddRepeatedOption(
      command, "--label", "KEY=VALUE", help, [&labels](const std::string& text) {
        const size_t sign = text.find('=');
        if (sign == std::string::npos ||
            !labels.try_emplace(text.substr(0, sign), text.substr(sign + 1)).second) {
          throw CLI::ValidationError("--label",
                                     Quote(text) + " is not KEY=VALUE with a key of its own");
        }
      });
}

void AddNumberOption(CLI::App& command, const char* name, const char* type, const char* help,
                     double least, double most, const std::function<void(double)>& set) {
  const auto parse = [=](const std::string& text) {
    double value = 0;
    if (!absl::SimpleAtod(text, &value) || !(value >= least && value <= most)) {
      throw CLI::ValidationError(name,
                                 absl::StrCat("expected a number from ", least, " to ", most));
    }
    set(value);
  };
  command.add_option_function<std::string>(name, parse, help)->type_name(type);
}

void AddLimitsOptions(CLI::App& command, const std::function<v1::Limits*()>& limits) {
  AddNumberOption(
      command, "--time-limit", "SECONDS", "CPU time, in place of the problem's; plain tests have 2",
      0.001, 600, [=](double seconds) {
        *limits()->mutable_cpu_time() = ToProto(absl::Microseconds(std::llround(seconds * 1e6)));
      });
  AddNumberOption(
      command, "--memory-limit-mib", "N", "In place of the problem's; plain tests have 256", 1,
      65'536, [=](double mib) { limits()->set_memory_bytes(static_cast<int64_t>(mib * kMiB)); });
  AddNumberOption(
      command, "--output-limit-mib", "N", "In place of the problem's", 0.001, 1024,
      [=](double mib) { limits()->set_output_bytes(static_cast<int64_t>(mib * kMiB)); });
}

void AddRevisionOption(CLI::App& command, std::string& revision) {
  RefuseEmpty(
      command.add_option("--revision", revision, "Only if the problem still has this revision"))
      ->type_name("REVISION");
}

}  // namespace assay
