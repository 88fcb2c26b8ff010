# Scales the Celery workers by the depth of their queues. Needs KEDA in the cluster.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
namespace: genekin
resources: [scalers.yaml]
configurations: [name-references.yaml]
patches:
  - target: { kind: Deployment, labelSelector: app.kubernetes.io/component=worker }
    patch: |-
      - { op: remove, path: /spec/replicas }
replacements:
  - source: { kind: ConfigMap, name: genekin, fieldPath: data.CORPUS_VERSION }
    targets:
      - select: { kind: ScaledObject }
        fieldPaths: [spec.triggers.*.metadata.queueName]
        options: { delimiter: ., index: 1 }
