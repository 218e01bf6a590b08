#include "server/text/sha256.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace assay {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  CHECK(EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1);
}

Sha256& Sha256::Add(std::string_view bytes) {
  CHECK(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
  return *this;
}

Sha256& Sha256::AddField(std::string_view bytes) {
  return Add(absl::StrCat(bytes.size(), ":")).Add(bytes);
}

std::string Sha256::Finish() {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  CHECK(EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(digest.data()),
                           nullptr) == 1);
  return absl::BytesToHexString(digest);
}

absl::StatusOr<std::string> HashContent(const Content& content) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, content.Open());
  for (Sha256 hash;;) {
    ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
    if (chunk.empty()) return hash.Finish();
    hash.Add(chunk);
  }
}

}  // namespace assay
