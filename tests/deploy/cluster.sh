#!/usr/bin/env bash
# Applies the manifests to a real API server and controller manager, on a network that has only loopback. No node
# joins, so the script then does the kubelet's part: it runs the pods' commands and probes with the built program.
# Needs root, etcd, kube-apiserver, kube-controller-manager, kubectl, grpcurl, jq and openssl.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
isolate "$@"
export PATH=$checkout/build/release/bin:$PATH KUBECONFIG=$scratch/kubeconfig HOME=$scratch
readonly manifests=$checkout/docker/kubernetes
cd "$scratch"

start_control_plane() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens.csv
  quietly openssl genrsa -out accounts.key 2048
  start etcd etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380 \
    --advertise-client-urls http://127.0.0.1:2379
  start api kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certificates --token-auth-file tokens.csv \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
    --service-cluster-ip-range 127.1.0.0/24 --service-account-issuer https://localhost \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key
  quietly kubectl config set-cluster local --server https://127.0.0.1:6443 --tls-server-name 127.0.0.1 \
    --certificate-authority "$scratch/certificates/apiserver.crt"
  quietly kubectl config set-credentials admin --token "$token"
  quietly kubectl config set-context local --cluster local --user admin --namespace farm
  quietly kubectl config use-context local
  eventually 120 kubectl get --raw /readyz
  start controllers kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
    --controllers deployment,replicaset,job,serviceaccount,horizontalpodautoscaling,disruption
}

pods() { kubectl get pods --selector "$1" -o json; }
has_pods() { [[ $(pods "$1" | jq '.items | length') == "$2" ]]; }
field_is() { [[ $(kubectl get "$1" -o json | jq -r "$2") == "$3" ]]; }

# Prints NAME=value for each variable of a pod, with what the kubelet would look up.
environment_of() {
  jq -r --arg token "$(kubectl get secret karat -o json | jq -r '.data.token | @base64d')" '. as $pod |
    .spec.containers[0].env[] | .name + "=" + (.value //
      if .valueFrom.secretKeyRef == {name: "karat", key: "token"} then $token
      else $pod.metadata.annotations["batch.kubernetes.io/job-completion-index"] end)' <<<"$1"
}

probe() {
  local port service
  read -r port service < <(jq -r ".spec.containers[0].$2.grpc | \"\(.port) \(.service)\"" <<<"$1")
  grpcurl -plaintext -max-time 3 -import-path /usr/share/grpc-proto -proto grpc/health/v1/health.proto \
    -d "{\"service\": \"$service\"}" "127.0.0.1:$port" grpc.health.v1.Health/Check | jq -e ".status == \"$3\""
}

# check_farm NAME READINESS
check_farm() {
  local selector pod variables arguments
  field_is "service/$1" .spec.clusterIP None || fail "$1 is not headless"
  selector=$(kubectl get service "$1" -o json | jq -r '.spec.selector | to_entries | map(.key + "=" + .value) | join(",")')
  eventually 90 has_pods "$selector" 2
  eventually 30 field_is "poddisruptionbudget/$1" .status.expectedPods 2
  passed "$1: the autoscaler raised it to 2 pods, and its Service and disruption budget select just those"

  pod=$(pods "$selector" | jq '.items[0]')
  mapfile -t variables < <(grep -oE 'KARAT_[A-Z]+=[^ ]+' "$checkout/docker/Dockerfile" && environment_of "$pod")
  mapfile -t arguments < <(jq -r '.spec.containers[0].args[]' <<<"$pod")
  start server env "${variables[@]}" VK_ICD_FILENAMES=none karat "${arguments[@]}"
  eventually 20 probe "$pod" startupProbe SERVING
  quietly probe "$pod" livenessProbe SERVING
  quietly probe "$pod" readinessProbe "$2"
  kill "${started[-1]}"
  eventually 3 probe "$pod" readinessProbe NOT_SERVING
  quietly probe "$pod" livenessProbe SERVING
  wait "${started[-1]}" || fail "$1 did not drain"
  unset 'started[-1]'
  passed "$1: without a GPU its probes say alive and $2, and it drains on SIGTERM"
}

check_job() {
  local selector=job-name=karat-check pod variables command code phase
  copy_goldens work
  mv work/pictures work/goldens
  cp "$(find work/goldens -name '*.png' ! -name demo.png -print -quit)" work/goldens/demo.png
  jq '.cases |= map(del(.axes.lane)) | del(.axes.lane)' "$checkout/goldens/matrix.json" >work/matrix.json
  eventually 60 has_pods "$selector" 8
  while read -r pod; do
    mapfile -t variables < <(environment_of "$pod")
    mapfile -t command < <(jq -r '.spec.containers[0].command[]' <<<"$pod")
    code=0 phase=Succeeded
    env -C work "${variables[@]}" "${command[@]}" >>shards.log 2>&1 || code=$? phase=Failed
    quietly kubectl patch pod "$(jq -r .metadata.name <<<"$pod")" --subresource status --type merge --patch "$(
      jq -n --arg phase $phase --argjson code $code \
        '{status: {$phase, containerStatuses: [{name: "check", state: {terminated: {exitCode: $code}}}]}}'
    )"
  done < <(pods "$selector" | jq -c '.items[]')
  eventually 30 field_is job/karat-check '[.status.succeeded, .status.failed, .status.conditions[-1].reason] | @csv' \
    '7,1,"FailedIndexes"'
  has_pods "$selector" 8 || fail "the shard with a difference was run again"
  expect_exit 1 '^FAIL +1 different' env -C work sh -c 'karat merge shards/*'
  passed "the Job's 8 shards merge, and the one with a spoilt golden fails without a retry"
}

start_control_plane
quietly kubectl create namespace farm
quietly kubectl label namespace farm pod-security.kubernetes.io/{enforce,warn}=restricted
quietly kubectl create secret generic karat --from-literal token="$(openssl rand -hex 16)"
for folder in cpu gpu check; do
  quietly kubectl apply --validate=strict --warnings-as-errors --kustomize "$manifests/$folder"
done
passed "Kubernetes $(kubectl version -o json | jq -r .serverVersion.gitVersion) takes all under the restricted standard"

kubectl kustomize "$manifests/cpu" >good.yaml
sed 's/readinessProbe/readynessProbe/' good.yaml >misspelt.yaml
sed 's/runAsNonRoot: true/runAsNonRoot: false/' good.yaml >root.yaml
expect_exit 1 'unknown field' kubectl apply --dry-run=server --validate=strict -f misspelt.yaml
expect_exit 1 PodSecurity kubectl apply --dry-run=server --warnings-as-errors -f root.yaml
passed "it refuses a misspelt field and a pod that may run as root"

mkdir -p own/karat/docker
cp -r "$manifests" own/karat/docker
code_blocks kubernetes.md yaml newName >own/kustomization.yaml
expect_exit 0 'image: registry.example.com/karat:' kubectl apply --dry-run=server --kustomize own -o yaml
passed "the manual's kustomization renames the image"

check_farm karat SERVING
check_farm karat-gpu NOT_SERVING
check_job
