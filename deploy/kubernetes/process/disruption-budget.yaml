apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: genekin
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {}
