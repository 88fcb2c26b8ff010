resources: [../../grpc-server]
nameSuffix: -merge
labels:
  - pairs: { app.kubernetes.io/component: merge }
    includeSelectors: true
