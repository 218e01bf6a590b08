#include "server/cli/comparison_options.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "server/text/escape.h"

namespace assay {

void AddComparisonOptions(CLI::App& command, const std::function<v1::Comparison*()>& comparison) {
  const auto add = [&](const char* name, const char* value, const char* help,
                       const std::function<void(const std::string&)>& set) {
    return command.add_option_function<std::string>(name, set, help)
        ->type_name(value)
        ->group("COMPARISON");
  };
  const auto add_tolerance = [&](const char* name, const char* help, bool absolute, bool relative) {
    return add(name, "E", help, [=](const std::string& text) {
      double tolerance = 0;
      if (!absl::SimpleAtod(text, &tolerance)) {
        throw CLI::ValidationError(name, Quote(text) + " is not a number");
      }
      if (absolute) comparison()->set_absolute_tolerance(tolerance);
      if (relative) comparison()->set_relative_tolerance(tolerance);
    });
  };

  CLI::Option* mode =
      add("--mode", "", "What must be the same; tokens by default", [=](const std::string& name) {
        v1::Comparison::Mode parsed = v1::Comparison::MODE_TOKENS;
        if (v1::Comparison::Mode_Parse("MODE_" + absl::AsciiStrToUpper(name), &parsed)) {
          comparison()->set_mode(parsed);
        }
      })->check(CLI::IsMember({"tokens", "lines", "exact"}));
  command
      .add_flag_callback(
          "--ignore-case", [=] { comparison()->set_ignore_case(true); }, "Treat A to Z as a to z")
      ->group("COMPARISON");
  add_tolerance("--tolerance", "Allow this absolute or relative error in numbers", true, true)
      ->excludes(add_tolerance("--absolute-tolerance", "Allow this absolute error", true, false))
      ->excludes(add_tolerance("--relative-tolerance", "Allow this relative error", false, true));
  add("--kattis", "FLAGS", "Follow the Kattis default validator; '' for its defaults",
      [=](const std::string& flags) {
        comparison()->set_mode(v1::Comparison::MODE_KATTIS);
        comparison()->set_kattis_flags(PrintableLines(flags, flags.size()));
      })
      ->excludes(mode);
}

}  // namespace assay
