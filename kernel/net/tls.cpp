#include "kernel/net/tls.h"

#include <openssl/pem.h>

#include <memory>

#include "kernel/base/error.h"
#include "kernel/net/secret.h"

namespace karat {
namespace {

// Puts the file's text into `text`, and returns its first object of the kind that `parse` reads.
template <typename Object>
std::unique_ptr<Object, void (*)(Object*)> readPem(const std::filesystem::path& path, std::string& text,
                                                   Object* (*parse)(BIO*, Object**, pem_password_cb*, void*),
                                                   void (*release)(Object*), const char* kind) {
  text = readCredentialFile(path);
  const std::unique_ptr<BIO, int (*)(BIO*)> input(BIO_new_mem_buf(text.data(), text.size()), BIO_free);
  // Without this, OpenSSL would ask for a password on the terminal.
  pem_password_cb* const noPassword = [](char*, int, int, void*) { return -1; };
  Object* object = parse(input.get(), nullptr, noPassword, nullptr);
  if (!object) fail(ErrorCode::BadInput, "{}: holds no {} in PEM", path.string(), kind);
  return {object, release};
}

}  // namespace

TlsMaterial loadTls(const TlsFiles& files) {
  TlsMaterial tls;
  if (!files.authorities.empty())
    readPem(files.authorities, tls.authorities, PEM_read_bio_X509, X509_free, "certificate");
  if (files.certificate.empty() != files.key.empty())
    fail(ErrorCode::BadInput, "a TLS certificate and its key must be given together");
  if (files.key.empty()) return tls;

  const auto certificate =
      readPem(files.certificate, tls.certificate, PEM_read_bio_X509, X509_free, "certificate");
  const auto key =
      readPem(files.key, tls.key, PEM_read_bio_PrivateKey, EVP_PKEY_free, "unencrypted private key");
  if (X509_check_private_key(certificate.get(), key.get()) != 1)
    fail(ErrorCode::BadInput, "{}: is not the key of {}", files.key.string(), files.certificate.string());
  return tls;
}

}  // namespace karat
