# Headless, so that its name resolves to every ready pod and gRPC clients spread their calls themselves. A cluster
# address would pin each client to one pod.
apiVersion: v1
kind: Service
metadata:
  name: karat
spec:
  clusterIP: None
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
