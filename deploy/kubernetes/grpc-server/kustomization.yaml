# A process that other services call.
namespace: genekin
labels:
  - pairs: { app.kubernetes.io/name: genekin }
    includeSelectors: true
resources: [../process, service.yaml]
