resources: [../../grpc-server]
nameSuffix: -orthology
labels:
  - pairs: { app.kubernetes.io/component: orthology }
    includeSelectors: true
