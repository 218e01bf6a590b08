#include "server/sandbox/communication.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/os/temp_folder.h"
#include "server/os/tree.h"
#include "server/sandbox/active_run.h"
#include "server/sandbox/channel.h"
#include "server/sandbox/interaction.h"
#include "server/sandbox/named_pipe.h"

namespace assay {

namespace {

constexpr const char* kToCopy = "to-program";
constexpr const char* kFromCopy = "from-program";

absl::Status MakeOpenFolder(const Path& folder) {
  RETURN_IF_ERROR(MakeFolder(folder));
  return ShareTree(folder);
}

// One copy of the program, with its pipes.
struct Copy {
  bool has_ended() { return run && run->result(); }
  bool has_failed() { return has_ended() && !run->result()->succeeded(); }

  Box& box;
  RunSpec spec;
  NamedPipe input;
  NamedPipe output;
  // While it is open, the manager does not see the end of `output`.
  Fd held_output;
  std::optional<ActiveRun> run;
};

// Watches a manager and the copies, and decides when each starts and sees the end of its input.
class Communication {
 public:
  Communication(const Copies& copies, RunSpec manager, Approves approves)
      : rules_(copies), manager_spec_(std::move(manager)), approves_(approves) {}

  // `folder` is empty, and only this user can enter it.
  absl::StatusOr<Interaction> Run(Sandbox::Slot& boxes, const Path& folder, const RunSpec& program,
                                  const Content& input, const StopToken& stop) {
    manager_spec_.pipes_folder = folder / "pipes";
    RETURN_IF_ERROR(MakeOpenFolder(manager_spec_.pipes_folder));
    for (int number = 0; number < rules_.count; ++number) {
      RETURN_IF_ERROR(AddCopy(number, *boxes[number], program));
    }
    ASSIGN_OR_RETURN(const Fd sealed, SealedCopy(input));
    ASSIGN_OR_RETURN(manager_, ActiveRun::Start(*boxes[rules_.count], manager_spec_, sealed.get()));
    while (!manager_->result() || !std::ranges::all_of(copies_, &Copy::has_ended)) {
      RETURN_IF_ERROR(stop.Check());
      RETURN_IF_ERROR(Step());
    }
    RunResult merged = Merged();
    const bool decided = blamed_ == nullptr && !merged.succeeded();
    return Interaction{.program = std::move(merged),
                       .interactor = *std::move(manager_->result()),
                       .interactor_decided = decided};
  }

 private:
  absl::Status AddCopy(int number, Box& box, RunSpec spec) {
    const std::string name = absl::StrCat(number);
    spec.pipes_folder = manager_spec_.pipes_folder / name;
    RETURN_IF_ERROR(MakeOpenFolder(spec.pipes_folder));
    const Path mounted = "/pipes";
    manager_spec_.arguments.insert(manager_spec_.arguments.end(),
                                   {mounted / name / kFromCopy, mounted / name / kToCopy});
    if (rules_.take_pipes_as_arguments) {
      spec.arguments.insert(spec.arguments.end(), {mounted / kToCopy, mounted / kFromCopy});
    }
    if (rules_.count > 1) spec.arguments.push_back(name);
    ASSIGN_OR_RETURN(NamedPipe input, NamedPipe::Create(spec.pipes_folder / kToCopy));
    ASSIGN_OR_RETURN(NamedPipe output, NamedPipe::Create(spec.pipes_folder / kFromCopy));
    ASSIGN_OR_RETURN(Fd held_output, output.OpenEnd(O_WRONLY));
    copies_.push_back({.box = box,
                       .spec = std::move(spec),
                       .input = std::move(input),
                       .output = std::move(output),
                       .held_output = std::move(held_output)});
    return absl::OkStatus();
  }

  absl::Status StartIfReady(Copy& copy) {
    if (rules_.take_pipes_as_arguments) {
      ASSIGN_OR_RETURN(const Fd nothing, SealedCopy({}));
      ASSIGN_OR_RETURN(copy.run, ActiveRun::Start(copy.box, copy.spec, nothing.get()));
    } else if (manager_->result() || copy.input.HasHadWriter()) {
      // Any sooner, it would find its input at an end.
      ASSIGN_OR_RETURN(const Fd input, copy.input.OpenEnd(O_RDONLY));
      ASSIGN_OR_RETURN(const Fd output, copy.output.OpenEnd(O_WRONLY));
      ASSIGN_OR_RETURN(copy.run, ActiveRun::Start(copy.box, copy.spec, input.get(), output.get()));
    }
    return absl::OkStatus();
  }

  absl::Status Step() {
    std::vector runs = {&*manager_};
    bool is_discarding = false;
    int changes = manager_->result() ? 1 : 0;
    for (Copy& copy : copies_) {
      if (!copy.run) RETURN_IF_ERROR(StartIfReady(copy));
      if (copy.run) runs.push_back(&*copy.run);
      changes += (copy.run ? 1 : 0) + (copy.has_ended() ? 1 : 0);
      if (copy.has_ended()) {
        is_discarding |= copy.input.Discard();
        if (!copy.has_failed()) copy.held_output.Close();
        if (!copy.held_output.valid()) copy.output.WakeReader();
      } else if (manager_->result() || copy.input.HasLostItsWriters()) {
        copy.input.WakeReader();
      }
      if (manager_->result()) is_discarding |= copy.output.Discard();
    }
    if (manager_->result()) {
      AfterManager();
    } else {
      PassOnFailures(is_discarding);
    }
    // No event tells of an opened pipe or a waiting manager. Those come soon after a start or an
    // end.
    const bool is_news = std::exchange(changes_, changes) != changes || is_discarding;
    pause_ = is_news ? absl::Microseconds(200) : std::min(pause_ * 1.25, StopToken::kPollInterval);
    return ActiveRun::Poll(runs, is_discarding ? absl::ZeroDuration() : pause_);
  }

  void AfterManager() {
    if (std::exchange(manager_ending_seen_, true) || approves_(*manager_->result())) return;
    for (Copy& copy : copies_) {
      if (!copy.has_ended()) copy.box.Kill();
    }
  }

  // Shows the manager the end of a copy that has failed, once nothing else can go on.
  void PassOnFailures(bool is_discarding) {
    const auto is_due = [](Copy& copy) {
      return copy.has_failed() && copy.held_output.valid() && copy.output.IsEmpty();
    };
    const auto runs = [](Copy& copy) { return copy.run && !copy.has_ended(); };
    const auto is_busy = [&](Copy& copy) {
      return runs(copy) && copy.box.activity() == Activity::kBusy;
    };
    const bool may_be_quiet = !is_discarding && std::ranges::any_of(copies_, is_due) &&
                              std::ranges::none_of(copies_, is_busy);
    const Activity activity = may_be_quiet ? manager_->box().activity() : Activity::kBusy;
    if (std::exchange(last_activity_, activity) != activity || activity == Activity::kBusy) {
      quiet_since_ = absl::Now();
      return;
    }
    // Processes are sampled one by one, so two that take turns can both seem to wait.
    const absl::Duration patience =
        std::ranges::any_of(copies_, runs) ? kPatienceWhileBusy : absl::ZeroDuration();
    if (absl::Now() - quiet_since_ <
        (activity == Activity::kSleeping ? kPatienceWhileSleeping : patience))
      return;
    if (blamed_ == nullptr) blamed_ = &*std::ranges::find_if(copies_, &Copy::has_failed);
    for (Copy& copy : copies_) {
      if (is_due(copy)) copy.held_output.Close();
    }
  }

  RunResult Merged() {
    const auto failed = std::ranges::find_if(copies_, &Copy::has_failed);
    Copy& first = failed == copies_.end() ? copies_.front() : *failed;
    Copy& shown = blamed_ == nullptr ? first : *blamed_;
    RunResult merged = *shown.run->result();
    merged.output.clear();
    absl::Duration cpu_time;
    for (Copy& copy : copies_) cpu_time += copy.run->result()->cpu_time;
    merged.waited = WaitForStrangers(merged, cpu_time - merged.cpu_time);
    for (Copy& copy : copies_) {
      if (&copy == &shown) continue;
      const RunResult& other = *copy.run->result();
      merged.cpu_time += other.cpu_time;
      merged.waited += WaitForStrangers(other, cpu_time - other.cpu_time);
      merged.wall_time = std::max(merged.wall_time, other.wall_time);
      merged.peak_memory_bytes = std::max(merged.peak_memory_bytes, other.peak_memory_bytes);
    }
    const bool ran_out = merged.succeeded() || merged.exceeded == Limit::kWall;
    if (ran_out && merged.cpu_time > shown.spec.limits.cpu_time) merged.exceeded = Limit::kCpu;
    return merged;
  }

  const Copies rules_;
  RunSpec manager_spec_;
  const Approves approves_;
  // A deque, because each run refers to its spec.
  std::deque<Copy> copies_;
  std::optional<ActiveRun> manager_;

  // The first copy that had failed when the manager was shown a failure.
  Copy* blamed_ = nullptr;
  bool manager_ending_seen_ = false;
  // How many starts and ends there have been.
  int changes_ = -1;
  absl::Duration pause_;
  Activity last_activity_ = Activity::kBusy;
  absl::Time quiet_since_;
};

}  // namespace

absl::StatusOr<Interaction> RunCommunication(Sandbox& sandbox, const RunSpec& program,
                                             const Copies& copies, const RunSpec& manager,
                                             const Content& input, Approves approves,
                                             const StopToken& stop) {
  const auto run = [&](Sandbox::Slot& boxes, const RunSpec& copy,
                       const RunSpec& own) -> absl::StatusOr<Interaction> {
    ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create());
    return Communication(copies, own, approves).Run(boxes, folder.path(), copy, input, stop);
  };
  return InteractUntilFair(sandbox, copies.count + 1, program, manager, run, stop);
}

}  // namespace assay
