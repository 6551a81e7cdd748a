apiVersion: batch/v1
kind: Job
metadata:
  name: karat-check
spec:
  completionMode: Indexed
  # The same number as SHARDS.
  completions: 8
  parallelism: 8
  # A shard that finds a difference fails alone and at once, and the others finish. Faults are tried again.
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      - action: FailIndex
        onExitCodes: {containerName: check, operator: In, values: [1]}
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: check
          image: karat:0.1.0
          workingDir: /work
          # Kubernetes counts from 0 and Karat from 1. One platform name lets shards from unlike nodes merge.
          command:
            - sh
            - -c
            - >-
              shard=`expr "$JOB_COMPLETION_INDEX" + 1` &&
              exec karat check matrix.json --goldens goldens --platform cluster
              --shard "$shard/$SHARDS" --out "shards/$shard"
          env:
            - {name: SHARDS, value: "8"}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: work, mountPath: /work}
      volumes:
        - name: work
          persistentVolumeClaim: {claimName: karat-work}
