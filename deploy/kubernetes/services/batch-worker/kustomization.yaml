resources: [../../process]
components: [../../components/job-access]
nameSuffix: -batch-worker
labels:
  - pairs: { app.kubernetes.io/component: worker, genekin/queues: batch }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - { op: add, path: /spec/template/spec/containers/0/args/-, value: "--queues=batch" }
      - { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 500m }
