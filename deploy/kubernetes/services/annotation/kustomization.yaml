resources: [../../grpc-server]
nameSuffix: -annotation
labels:
  - pairs: { app.kubernetes.io/component: annotation }
    includeSelectors: true
