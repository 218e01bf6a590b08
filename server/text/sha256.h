#ifndef SERVER_TEXT_SHA256_H_
#define SERVER_TEXT_SHA256_H_

#include <memory>
#include <string>
#include <string_view>

#include "server/text/content.h"

struct evp_md_ctx_st;

namespace assay {

class Sha256 {
 public:
  Sha256();

  Sha256& Add(std::string_view bytes);
  // Adds the length too, so that no two lists of fields give the same hash.
  Sha256& AddField(std::string_view bytes);

  // 64 hexadecimal digits. Nothing may be added afterwards.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

absl::StatusOr<std::string> HashContent(const Content& content);

}  // namespace assay

#endif  // SERVER_TEXT_SHA256_H_
