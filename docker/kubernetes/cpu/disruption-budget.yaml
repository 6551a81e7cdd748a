apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karat
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: karat}
