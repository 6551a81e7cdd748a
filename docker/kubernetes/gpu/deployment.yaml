apiVersion: apps/v1
kind: Deployment
metadata:
  name: karat
spec:
  # A new pod may have to wait for an old one's GPU.
  strategy:
    rollingUpdate: {maxUnavailable: 1}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: karat
          env:
            - {name: KARAT_REQUIRE_GPU, value: "1"}
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {cpu: "4", memory: 8Gi, nvidia.com/gpu: 1}
