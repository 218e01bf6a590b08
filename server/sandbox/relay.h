#ifndef SERVER_SANDBOX_RELAY_H_
#define SERVER_SANDBOX_RELAY_H_

#include <array>
#include <string>
#include <string_view>

#include "server/sandbox/channel.h"

namespace assay {

// Stands between a program and the channels of its interaction, and records what passes.
class Relay {
 public:
  // The channels must outlive it, and their ends that face the program are then its alone.
  static absl::StatusOr<Relay> Open(const Channel& to_program, const Channel& to_interactor);

  int program_input() const { return input_.read_end.get(); }
  int program_output() const { return output_.write_end.get(); }

  // Passes on what waits in both directions, without blocking.
  void Forward();
  // When one of these can be read, there is more to pass on. A negative one stands for none.
  std::array<int, 2> Sources() const;

  // The first and the last 4 KiB.
  std::string Transcript() const;

 private:
  Relay(const Channel& to_program, const Channel& to_interactor, Pipe input, Pipe output)
      : to_program_(&to_program),
        to_interactor_(&to_interactor),
        input_(std::move(input)),
        output_(std::move(output)) {}

  bool Move(const Fd& from, const Fd& to, char mark);
  void Record(char mark, std::string_view text);

  const Channel* to_program_;
  const Channel* to_interactor_;
  Pipe input_;
  Pipe output_;
  std::string text_;
  char mark_ = 0;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_RELAY_H_
