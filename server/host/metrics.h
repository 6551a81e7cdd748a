// What a server has done and is doing, for Prometheus.
#pragma once

#include <memory>
#include <string>

#include "server/engine/admission.h"
#include "server/face/request_record.h"

namespace karat {

// How things stand at a scrape.
struct ServerState {
  Load load;
  bool ready = false;
  int gpus = 0;
  uint64_t droppedLogLines = 0;
};

// Any number of threads may call at once.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void countRequest(const RequestRecord& record);
  // For each piece of work that was admitted; a stream has many.
  void countWork(const RequestTrace& trace);

  // In Prometheus' text format.
  std::string scrape(const ServerState& state) const;

 private:
  struct Families;

  std::unique_ptr<Families> families_;
};

}  // namespace karat
