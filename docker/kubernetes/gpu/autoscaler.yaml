apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: karat
spec:
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
    # A busy GPU does not show in CPU time. This one needs an adapter for custom metrics.
    - type: Pods
      pods:
        metric: {name: karat_queue_length}
        target: {type: AverageValue, averageValue: "4"}
