# Not used as it stands: a release holds one copy for each species.
resources: [../../grpc-server, autoscaler.yaml]
nameSuffix: -search
labels:
  - pairs: { app.kubernetes.io/component: search }
    includeSelectors: true
namespace: genekin
patches:
  - target: { kind: Deployment }
    patch: |-
      - { op: remove, path: /spec/replicas }
      - { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: "1" }
