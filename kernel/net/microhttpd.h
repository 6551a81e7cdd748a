// libmicrohttpd, loaded when a command first serves HTTP. It brings GnuTLS and eight more libraries, which
// would slow the start of every command.
#pragma once

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <microhttpd.h>

namespace karat {

#define KARAT_MICROHTTPD_FUNCTIONS(X) \
  X(MHD_add_response_header)          \
  X(MHD_create_response_from_buffer)  \
  X(MHD_destroy_response)             \
  X(MHD_get_connection_info)          \
  X(MHD_get_connection_values_n)      \
  X(MHD_http_unescape)                \
  X(MHD_queue_response)               \
  X(MHD_quiesce_daemon)               \
  X(MHD_start_daemon)                 \
  X(MHD_stop_daemon)                  \
  X(gnutls_certificate_verify_peers)

struct Microhttpd {
#define KARAT_DECLARE(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  KARAT_MICROHTTPD_FUNCTIONS(KARAT_DECLARE)
#undef KARAT_DECLARE
};

const Microhttpd& microhttpd();

}  // namespace karat
