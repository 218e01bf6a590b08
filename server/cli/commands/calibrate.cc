#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "server/cli/backend_options.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/records/calibrations.h"
#include "server/text/counted.h"
#include "server/text/escape.h"
#include "server/timing/calibration.h"

namespace assay {

namespace {

std::string DescribeFactor(const v1::Calibration& host) {
  const std::string text = absl::StrFormat(
      "Time limits are for a machine of speed %g, so times on this one are divided by %.2f.\n",
      host.limits_speed(), host.time_factor());
  const bool is_clamped =
      std::abs((host.limits_speed() / host.speed()) - host.time_factor()) > 1e-9;
  return text +
         (is_clamped ? "The machines differ by more, but that is as far as scaling goes.\n" : "");
}

std::string_view DescribeFitness(const v1::Calibration& host) {
  if (host.fitness() == v1::Calibration::FITNESS_STEADY) return "It is fit for a contest.\n";
  if (host.fitness() == v1::Calibration::FITNESS_NOISY) {
    return "It is fit for a contest as long as time scaling stays on. Programs near a limit will "
           "often run again.\n";
  }
  return "It is not fit for a contest: programs near a limit can get either verdict.\n"
         "Stop other work on it, give it fewer --slots, or move to a machine that is not shared.\n";
}

class CalibrateHost final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    CLI::App& command =
        *program.add_subcommand("calibrate", "Measure this host's speed and noise, and store them");
    AddNumberOption(command, "--seconds", "N", "How long to measure; 10 by default", 0.1, 3600,
                    [this](double seconds) { seconds_ = seconds; });
    AddNumberOption(command, "--limits-speed", "SPEED",
                    "For all hosts: the speed of the machine that time limits were set on; by "
                    "default, that of the first host to be calibrated",
                    0.01, 100, [this](double speed) { limits_speed_ = speed; });
    return command;
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Backend::Options options, BackendOptions(session.options()));
    if (options.slots == 0) return absl::InvalidArgumentError("a host without slots times nothing");
    ASSIGN_OR_RETURN(const std::unique_ptr<Storage> storage, Storage::Open(options.storage));
    Remark(
        absl::StrFormat("measuring for %g s; other work on this host counts as noise", seconds_));
    const v1::Calibration measured =
        Calibrate(Cores::OfThisProcess(), options.slots, absl::Seconds(seconds_));
    RETURN_IF_ERROR(StoreCalibration(storage->connections(), measured));
    if (limits_speed_) RETURN_IF_ERROR(StoreLimitsSpeed(storage->connections(), *limits_speed_));
    ASSIGN_OR_RETURN(const v1::Calibration host,
                     SelectCalibration(storage->connections(), measured.host()));
    if (session.json()) {
      PrintJson(host);
      return Exit::kDone;
    }
    Print(
        absl::StrFormat("%s has speed %g. Noise slows it by up to %.0f%%, and by up to %.0f%% with "
                        "%s busy.\n%s%sStored in %s.\n",
                        host.host(), host.speed(), 100 * host.idle_noise(), 100 * host.busy_noise(),
                        Counted(host.slots(), "slot"), DescribeFactor(host), DescribeFitness(host),
                        Printable(storage->place())));
    if (seconds_ < 5)
      Print("So short a measurement can miss noise, which comes and goes over seconds.\n");
    return Exit::kDone;
  }

 private:
  double seconds_ = 10;
  std::optional<double> limits_speed_;
};

}  // namespace

std::unique_ptr<Command> CalibrateCommand() { return std::make_unique<CalibrateHost>(); }

}  // namespace assay
