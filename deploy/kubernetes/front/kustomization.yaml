# The addresses that users call. Each release has a copy that selects its own pods.
namespace: genekin
resources: [services.yaml]
