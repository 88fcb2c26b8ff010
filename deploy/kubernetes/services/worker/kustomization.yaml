resources: [../../process]
components: [../../components/job-access]
nameSuffix: -worker
labels:
  - pairs: { app.kubernetes.io/component: worker, genekin/queues: interactive }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - { op: add, path: /spec/template/spec/containers/0/args/-, value: "--queues=search,report" }
      - { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 500m }
