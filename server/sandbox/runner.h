#ifndef SERVER_SANDBOX_RUNNER_H_
#define SERVER_SANDBOX_RUNNER_H_

#include "absl/functional/function_ref.h"
#include "server/os/process_tree.h"
#include "server/os/stop_token.h"
#include "server/sandbox/run.h"
#include "server/text/content.h"

namespace assay {

struct Interaction {
  RunResult program;
  RunResult interactor;
  // Whether the interactor ended on what the program had written, and not because it was gone.
  bool interactor_decided = false;
  // As in a v1::TestResult.
  std::string transcript;
};

// The copies of a program that talk with one manager.
struct Copies {
  static constexpr int kMaxCount = 32;

  // With several, each gets its number, from 0, as its last argument.
  int count = 1;
  // Whether each gets the paths of its pipes from and to the manager as arguments, in place of
  // stdin and stdout.
  bool take_pipes_as_arguments = false;
};

// Whether an interactor that ended like this is content with the program.
using Approves = absl::FunctionRef<bool(const RunResult&)>;

// How an interactor ended that ran outside the sandbox.
struct TrustedEnding {
  bool approves = false;
  SchedulerTimes times;
};

// What an interactor outside the sandbox has of its program.
struct ProgramLink {
  Fd from_program;
  Fd to_program;
  // The program's limit.
  absl::Duration wall_time;
  // To be called once, when the interactor is ready, so that its start takes none of that time.
  absl::FunctionRef<void()> start_program;
};

// It is called on a thread of its own, and again if the run was starved.
using TrustedInteractor = absl::FunctionRef<absl::StatusOr<TrustedEnding>(ProgramLink)>;

// Runs untrusted programs. How a program ends is a value. An error is the host's fault, except
// INVALID_ARGUMENT for a RunSpec whose files break its rules. Thread-safe.
class Runner {
 public:
  virtual ~Runner() = default;

  // How many programs run at once.
  virtual int slots() const = 0;

  // Fails with the reason on a host that cannot isolate programs. The methods below check it too.
  virtual absl::Status CheckUsable() = 0;

  virtual absl::StatusOr<RunResult> Run(const RunSpec& spec, const Content& input,
                                        const StopToken& stop) = 0;

  // Runs two programs in one slot, joined by two pipes of 1 MiB. The result depends on what
  // they say, never on which is scheduled first:
  //
  // - Neither ever gets SIGPIPE.
  // - The interactor sees the end of its input only when the program has ended and the interactor
  //   has read all that came and waits for more. If it ends before that, it has decided. A program
  //   that only closes its output has not ended.
  // - When the interactor closes its output and lives on, the program sees the end of its input.
  //   The other rules still hold, whatever the program does then.
  // - When the interactor ends in a way that `approves` takes, the program sees the end
  //   of its input and runs on. When it ends in any other way, the program is killed.
  virtual absl::StatusOr<Interaction> Interact(const RunSpec& program, const RunSpec& interactor,
                                               Approves approves, const StopToken& stop) = 0;

  // Runs a manager, with `input` on its stdin, and copies of a program in one slot. For each copy
  // the manager gets two more arguments: named pipes from it and to it. The rules are those of
  // Interact, with these differences:
  //
  // - A copy that has its pipes as stdin and stdout starts when the manager opens the one to it.
  // - The manager sees the end of a copy that succeeded at once, and of one that failed when all
  //   else is waiting.
  // - The result is that of the first copy to fail, with the CPU time of all. That sum has the
  // limit.
  virtual absl::StatusOr<Interaction> Communicate(const RunSpec& program, const Copies& copies,
                                                  const RunSpec& manager, const Content& input,
                                                  Approves approves, const StopToken& stop) = 0;

  // The same as Interact for an interactor that is trusted to tell whether it met the end of its
  // input, which comes as soon as the program has ended. An error of the interactor's is passed on.
  virtual absl::StatusOr<RunResult> InteractWithTrusted(const RunSpec& program,
                                                        TrustedInteractor interactor,
                                                        const StopToken& stop) = 0;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_RUNNER_H_
