#ifndef SOLVERS_SDK_CONVERSATION_H_
#define SOLVERS_SDK_CONVERSATION_H_

#include <cstddef>
#include <string>

#include "solvers/sdk/reader_hooks.h"
#include "solvers/sdk/transcript.h"
#include "solvers/sdk/writer.h"

namespace assay::sdk::internal {

// Joins a reader and a writer to a running program. What is written is sent when the reader has to
// wait, so an interactor never flushes.
class Conversation final : public Reader::Hooks {
 public:
  // Owns the descriptor `to_program`.
  Conversation(Reader& reader, Writer& writer, int from_program, int to_program)
      : Hooks(reader),
        reader_(reader),
        writer_(writer),
        from_program_(from_program),
        to_program_(to_program) {}

  // Sends what is left, and lets the program see the end of its input.
  void CloseOutput();

  bool reached_end() const { return reached_end_; }
  std::string TakeTranscript();

  void BeforeToken(size_t position) override;

 private:
  void TakeWritten();
  void Send();
  // Whether there is a byte at `end_`, after waiting for it if need be.
  bool HasByte();

  Reader& reader_;
  Writer& writer_;
  const int from_program_;
  const int to_program_;
  std::string unsent_;
  std::string received_;
  // The reader has `received_` up to here, which is where a token ends.
  size_t end_ = 0;
  bool reached_end_ = false;
  Transcript transcript_;
};

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_CONVERSATION_H_
