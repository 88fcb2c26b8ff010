# What every service has in common. Each one in services/ adds its name and its differences.
namespace: genekin
labels:
  - pairs: { app.kubernetes.io/name: genekin }
    includeSelectors: true
resources: [deployment.yaml, disruption-budget.yaml]
