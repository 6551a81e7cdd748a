// karat serve as a process: its address, its lanes and its end.
#include <csignal>

#include "karat/v1/service.pb.h"
#include "tests/clients/cli/program_test.h"

namespace karat {
namespace {

using Serve = test::ProgramTest;

TEST_F(Serve, EndsCleanlyOnEitherSignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    test::TestServer server({"--lane", "cpu", "--log-level", "warning"});
    EXPECT_THAT(server.address(), testing::MatchesRegex(R"(127\.0\.0\.1:[1-9][0-9]*)"));
    EXPECT_EQ(karat({"render", "scene.json", "-o", "out.png", "--server", server.address()}).exitCode, 0);
    server.process().signal(signal);
    const test::ProgramResult result = server.process().wait();
    EXPECT_EQ(result.exitCode, 0);
    EXPECT_EQ(result.err, "");
  }
}

TEST_F(Serve, APortInUseIsAnError) {
  const test::TestServer first;
  const std::string port = first.address().substr(first.address().find(':'));
  expectRefusal({"serve", "--lane", "cpu", "--listen", first.address()}, "in use");
  expectRefusal({"serve", "--lane", "cpu", "--listen", "localhost" + port}, "in use");
}

TEST_F(Serve, AMalformedAddressIsAnError) {
  for (const char* address : {"127.0.0.1", "50051", ":0", "127.0.0.1:", "127.0.0.1:65536"}) {
    expectRefusal({"serve", "--lane", "cpu", "--listen", address}, "HOST:PORT");
  }
}

TEST_F(Serve, ItsLaneAndThreadsApplyToRequestsThatNameNone) {
  const test::TestServer server({"--lane", "gpu", "--threads", "3"});
  environment_ = {"KARAT_SERVER=" + server.address()};
  const auto gpu = jsonOf<v1::RenderReply>({"render", "scene.json", "-o", "out.png"});
  const auto cpu = jsonOf<v1::RenderReply>({"render", "scene.json", "-o", "out.png", "--lane", "cpu"});
  EXPECT_EQ(gpu.lane(), v1::GPU);
  EXPECT_EQ(cpu.lane(), v1::CPU);
  EXPECT_EQ(gpu.digest(), cpu.digest());
  EXPECT_EQ(jsonOf<v1::InfoReply>({"info"}).threads(), 3);
}

TEST_F(Serve, AServerThatIsNotThereIsNamed) {
  const std::string target = "unix:" + (folder_ / "no-server").string();
  expectRefusal({"render", "scene.json", "-o", "out.png", "--server", target}, "server " + target);
  expectRefusal({"info", "--server", target}, "server " + target);
}

TEST_F(Serve, LoopbackDoesNotGoThroughAProxy) {
  // It speaks gRPC, so as a proxy it would fail.
  const test::TestServer notAProxy;
  useServer();
  environment_.insert(environment_.end(), {"grpc_proxy=http://" + notAProxy.address(), "no_grpc_proxy=none"});
  EXPECT_EQ(karat({"info"}).exitCode, 0);
}

}  // namespace
}  // namespace karat
