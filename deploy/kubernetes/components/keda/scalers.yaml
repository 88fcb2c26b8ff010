apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: genekin-broker
spec:
  secretTargetRef:
    - { parameter: host, name: genekin, key: broker-url }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: genekin-worker
spec:
  scaleTargetRef: { name: genekin-worker }
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    - type: rabbitmq
      authenticationRef: { name: genekin-broker }
      metadata: { queueName: genekin.VERSION.search, mode: QueueLength, value: "10" }
    - type: rabbitmq
      authenticationRef: { name: genekin-broker }
      metadata: { queueName: genekin.VERSION.report, mode: QueueLength, value: "10" }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: genekin-batch-worker
spec:
  scaleTargetRef: { name: genekin-batch-worker }
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    - type: rabbitmq
      authenticationRef: { name: genekin-broker }
      metadata: { queueName: genekin.VERSION.batch, mode: QueueLength, value: "4" }
