# A farm of CPU servers. It needs a Secret named karat, with the key "token".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, autoscaler.yaml, disruption-budget.yaml]
labels:
  - pairs: {app.kubernetes.io/name: karat, app.kubernetes.io/component: cpu-server}
    includeSelectors: true
