#ifndef SERVER_SANDBOX_RELAY_H_
#define SERVER_SANDBOX_RELAY_H_

#include <string>
#include <string_view>

#include "server/sandbox/channel.h"

namespace assay {

// Stands between a program and the channels of its interaction, and records what passes.
class Relay {
 public:
  static absl::StatusOr<Relay> Open();

  int program_input() const { return input_.read_end.get(); }
  int program_output() const { return output_.write_end.get(); }

  // Passes on what waits in both directions, without blocking. Returns whether there was any.
  bool Forward(const Channel& to_program, const Channel& to_interactor);

  // The first and the last 4 KiB.
  std::string Transcript() const;

 private:
  Relay(Pipe input, Pipe output) : input_(std::move(input)), output_(std::move(output)) {}

  bool Move(const Fd& from, const Fd& to, char mark);
  void Record(char mark, std::string_view text);

  Pipe input_;
  Pipe output_;
  std::string text_;
  char mark_ = 0;
};

}  // namespace assay

#endif  // SERVER_SANDBOX_RELAY_H_
