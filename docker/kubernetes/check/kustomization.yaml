# Checks a matrix in shards. It needs a ReadWriteMany claim named karat-work, which holds matrix.json and goldens/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [job.yaml]
labels:
  - pairs: {app.kubernetes.io/name: karat, app.kubernetes.io/component: check}
    includeTemplates: true
