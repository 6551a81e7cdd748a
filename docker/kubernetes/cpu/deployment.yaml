apiVersion: apps/v1
kind: Deployment
metadata:
  name: karat
spec:
  # The autoscaler owns the number of replicas.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Longer than the drain delay and the server's 20 s of grace together.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: karat
          image: karat:0.1.0
          args: [serve]
          env:
            - name: KARAT_TOKEN
              valueFrom:
                secretKeyRef: {name: karat, key: token}
            # Gives clients time to see that a pod is leaving.
            - {name: KARAT_DRAIN_DELAY, value: "5"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          # Probes can neither authenticate nor speak TLS, so they have a port of their own.
          startupProbe:
            grpc: {port: 50052, service: liveness}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            grpc: {port: 50052, service: liveness}
            periodSeconds: 10
            timeoutSeconds: 5
          # The server takes its threads and its memory budget from the limits.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
