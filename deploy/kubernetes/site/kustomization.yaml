# What all releases share. Apply it once, first.
namespace: genekin
resources: [namespace.yaml, corpus-volume.yaml, network-policies.yaml]
