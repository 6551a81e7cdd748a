#include "server/engine/ticket.h"

#include "server/engine/admission.h"

namespace karat {

Ticket::~Ticket() { admission_.release(*this); }

void Ticket::reserveBody(size_t bytes) { admission_.reserveBody(*this, bytes); }

void Ticket::keepOnly(size_t replyBytes) { admission_.keepOnly(*this, replyBytes); }

bool Ticket::grow(size_t bytes) { return admission_.grow(*this, bytes); }

void Ticket::expect(const Demand& demand) {
  if (Ticket* ticket = current()) ticket->admission_.expect(*ticket, demand);
}

Ticket*& Ticket::current() {
  thread_local Ticket* ticket = nullptr;
  return ticket;
}

RequestTrace* currentTrace() { return Ticket::current() ? &Ticket::current()->trace_ : nullptr; }

}  // namespace karat
