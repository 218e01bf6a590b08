#ifndef SOLVERS_SDK_TRANSCRIPT_H_
#define SOLVERS_SDK_TRANSCRIPT_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace assay::sdk::internal {

// The start and the end of an interaction, with a mark on each line for who wrote it.
class Transcript {
 public:
  static constexpr size_t kKeptBytes = 4096;
  static constexpr char kToProgram = '>';
  static constexpr char kFromProgram = '<';

  void Add(char mark, std::string_view text);
  std::string ToString() const;

 private:
  void Append(std::string_view text);

  std::string start_;
  std::string end_;
  char mark_ = 0;
  bool is_in_line_ = false;
};

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_TRANSCRIPT_H_
