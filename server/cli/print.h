// What commands show. Text from outside is escaped here, so it cannot steer a terminal.

#ifndef SERVER_CLI_PRINT_H_
#define SERVER_CLI_PRINT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/v1/submission.pb.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/message.h"
#include "server/wire/enum_words.h"

namespace assay {

// To stdout, unchanged.
void Print(std::string_view bytes);
void PrintJson(const google::protobuf::Message& message);
void PrintJsonLine(const google::protobuf::Message& message);
// To stderr, after "assay: ".
void Complain(std::string_view message);
// To stderr, and only if that is a terminal.
void Remark(std::string_view message);

// To three significant digits, such as "1.25 ms".
std::string FormatDuration(const google::protobuf::Duration& duration);
// Always in MiB, as for memory.
std::string FormatBytes(int64_t bytes);
std::string FormatFileSize(int64_t bytes);

// The verdict, and the reason if there is one.
std::string FormatVerdict(v1::Verdict verdict, std::string_view reason);

// Columns as wide as their widest cell. A heading that starts with ">" aligns its column right.
class Table {
 public:
  explicit Table(std::vector<std::string> headings);

  void Add(std::vector<std::string> cells);
  std::string ToString() const;

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace assay

#endif  // SERVER_CLI_PRINT_H_
