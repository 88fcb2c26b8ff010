resources: [../../grpc-server]
nameSuffix: -tfbs
labels:
  - pairs: { app.kubernetes.io/component: tfbs }
    includeSelectors: true
