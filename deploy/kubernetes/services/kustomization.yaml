# Every service but search. `python -m deploy.kubernetes` completes this for a corpus.
namespace: genekin
resources: [gateway, coordinator, worker, batch-worker, orthology, merge, annotation, tfbs]
configMapGenerator:
  - name: genekin
    literals:
      - GENEKIN_HOST=0.0.0.0
      - GENEKIN_METRICS_PORT=9100
