# The same farm on NVIDIA GPUs, as karat-gpu. It can run beside the other.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../cpu]
nameSuffix: -gpu
labels:
  - pairs: {app.kubernetes.io/component: gpu-server}
    includeSelectors: true
patches:
  - path: deployment.yaml
  - path: autoscaler.yaml
