#include "server/rpc/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>
#include <string_view>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "server/status/status.h"

namespace assay {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Without this, OpenSSL would ask for the password at the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

template <typename T>
Owned<T> Parse(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
               void (*free)(T*)) {
  const Owned<BIO> input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_vfree);
  return {read(input.get(), nullptr, NoPassword, nullptr), free};
}

absl::Status Bad(const Path& file, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(file.native(), ": ", cause));
}

absl::Status ReadIfNamed(const Path& file, std::string& pem) {
  if (file.empty()) return absl::OkStatus();
  absl::StatusOr<std::string> text = ReadFile(file, 4 * kMiB);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  pem = *std::move(text);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tls> Tls::Read(const Files& files) {
  if (files.certificate.empty() != files.key.empty()) {
    return absl::InvalidArgumentError("give both --tls-cert and --tls-key, or neither");
  }
  Tls tls;
  RETURN_IF_ERROR(ReadIfNamed(files.certificate, tls.certificate));
  RETURN_IF_ERROR(ReadIfNamed(files.key, tls.key));
  RETURN_IF_ERROR(ReadIfNamed(files.authorities, tls.authorities));
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  if (!files.authorities.empty() &&
      Parse(tls.authorities, PEM_read_bio_X509, X509_free) == nullptr) {
    return Bad(files.authorities, "it has no certificate in PEM form");
  }
  if (files.certificate.empty()) return tls;

  const Owned<X509> certificate = Parse(tls.certificate, PEM_read_bio_X509, X509_free);
  const Owned<EVP_PKEY> key = Parse(tls.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (certificate == nullptr) return Bad(files.certificate, "it has no certificate in PEM form");
  if (key == nullptr) return Bad(files.key, "it has no private key in PEM form without a password");
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return Bad(files.key, "it is not the key of " + files.certificate.native());
  }
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0) {
    return Bad(files.certificate, "it has expired");
  }
  return tls;
}

}  // namespace assay
