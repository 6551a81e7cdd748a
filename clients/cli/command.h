// What a command of the program is. main.cpp lists them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "clients/cli/arguments.h"
#include "clients/client/client.h"

namespace karat::cli {

// Bad usage, bad input and faults are thrown as Error, which main prints and turns into Trouble.
enum class ExitCode { Success = 0, Difference = 1, Trouble = 2 };

// The options that mean the same in every command that takes them.
struct SharedOptions {
  enum Which : unsigned { kLane = 1, kThreads = 2, kServer = 4, kJson = 8, kStreams = 16 };

  v1::Lane lane = v1::AUTO;  // for the command to put in its requests
  bool laneGiven = false;    // by --lane, as opposed to KARAT_LANE or the default
  uint32_t threads = 0;
  std::optional<std::string> server;  // empty text, too, means in this process
  bool tls = false;
  TlsFiles tlsFiles;
  uint32_t streams = 0;
  bool json = false;

  void declare(Arguments& arguments, unsigned which);
  // After parsing: takes from the environment what the command line left open, and applies KARAT_SIMD.
  void applyEnvironment(unsigned which);

  bool namesServer() const { return server && !server->empty(); }
  // To the server if one is named, and otherwise to an Engine in this process.
  std::unique_ptr<Client> connect() const;
};

class Command {
 public:
  virtual ~Command() = default;

  // Its own arguments, bound to its members. Parsing them may happen twice, so it must read no input.
  virtual void declare(Arguments& arguments) = 0;
  // Runs inside Workers of --threads threads.
  virtual ExitCode run(const SharedOptions& shared) = 0;
};

}  // namespace karat::cli
