resources: [../../grpc-server]
components: [../../components/job-access]
nameSuffix: -coordinator
labels:
  - pairs: { app.kubernetes.io/component: coordinator }
    includeSelectors: true
