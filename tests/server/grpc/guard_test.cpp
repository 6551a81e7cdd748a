// The token's check and the request's record hold for every method, whatever is added to the service.
#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/support/sync_stream.h>

#include "karat/v1/service.grpc.pb.h"
#include "server/grpc/health.h"
#include "server/grpc/server.h"
#include "tests/support/errors.h"

namespace karat {
namespace {

constexpr const char* kReflectionPath = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";

struct CallEnd {
  grpc::StatusCode code;
  std::string requestId;
};

// One empty message, which suits a method of any shape.
CallEnd callWithNothing(const std::string& address, const std::string& path, const std::string& token) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto channel = grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  grpc::ClientContext call;
  call.AddMetadata(kRequestIdHeader, path);
  if (!token.empty()) call.AddMetadata("authorization", "Bearer " + token);
  const std::unique_ptr<grpc::ClientReader<v1::InfoRequest>> stream(
      grpc::internal::ClientReaderFactory<v1::InfoRequest>::Create(
          channel.get(), {path.c_str(), grpc::internal::RpcMethod::SERVER_STREAMING}, &call,
          v1::InfoRequest()));
  for (v1::InfoRequest ignored; stream->Read(&ignored);) continue;
  const grpc::StatusCode code = stream->Finish().error_code();
  const auto id = call.GetServerTrailingMetadata().find(kRequestIdHeader);
  return {code, id == call.GetServerTrailingMetadata().end()
                    ? ""
                    : std::string(id->second.begin(), id->second.end())};
}

TEST(Guard, EveryMethodNeedsTheTokenAndIsRecorded) {
  std::mutex mutex;
  std::map<std::string, std::vector<RequestRecord>> records;
  Engine engine({.lane = v1::CPU});
  const Server server(engine, {.listen = "127.0.0.1:0",
                               .access = {.tokens = {"sesame"}},
                               .observer = [&](const RequestRecord& record) {
                                 const std::lock_guard lock(mutex);
                                 records[record.id].push_back(record);
                               }});

  std::map<std::string, std::string> labels{{kReflectionPath, "other"}};
  const auto& service = *v1::InfoRequest::descriptor()->file()->service(0);
  for (int index = 0; index < service.method_count(); ++index) {
    const std::string& name = service.method(index)->name();
    labels["/karat.v1.Karat/" + name] = name;
  }
  ASSERT_GT(labels.size(), 9);
  for (const auto& [path, label] : labels) {
    SCOPED_TRACE(path);
    EXPECT_EQ(callWithNothing(server.address(), path, "").code, grpc::UNAUTHENTICATED);
    EXPECT_EQ(callWithNothing(server.address(), path, "sesam").code, grpc::UNAUTHENTICATED);
    const CallEnd admitted = callWithNothing(server.address(), path, "sesame");
    EXPECT_THAT(admitted.code, testing::AnyOf(grpc::OK, grpc::INVALID_ARGUMENT));
    EXPECT_EQ(admitted.requestId, path);

    const std::lock_guard lock(mutex);
    ASSERT_EQ(records[path].size(), 3);
    EXPECT_THAT(records[path], testing::Each(testing::Field(&RequestRecord::method, label)));
    EXPECT_EQ(records[path][0].status, "UNAUTHENTICATED");
  }
}

TEST(Guard, TheHealthPortDoesNotEvenDescribeItself) {
  const HealthPort port("127.0.0.1:0", true);
  EXPECT_EQ(callWithNothing(port.address().text(), "/grpc.health.v1.Health/Check", "").code, grpc::OK);
  EXPECT_EQ(callWithNothing(port.address().text(), kReflectionPath, "").code, grpc::UNIMPLEMENTED);
}

TEST(Guard, BeyondLoopbackTakesCredentialsOrTheOptOut) {
  const ListenAddress everywhere{"0.0.0.0", 50051};
  for (const Access& access : {Access{}, Access{.tls = {"certificate", "key"}}}) {
    EXPECT_THAT([&] { access.requireSafeToListenOn(everywhere); },
                test::FailsWith(ErrorCode::BadInput, "KARAT_TOKEN"));
  }
  for (const Access& access :
       {Access{.tokens = {"sesame"}}, Access{.tls = {"certificate", "key", "authorities"}},
        Access{.allowUnauthenticated = true}}) {
    EXPECT_NO_THROW(access.requireSafeToListenOn(everywhere));
  }
}

}  // namespace
}  // namespace karat
