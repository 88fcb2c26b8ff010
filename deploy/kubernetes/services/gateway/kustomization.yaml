resources: [../../process]
nameSuffix: -gateway
labels:
  - pairs: { app.kubernetes.io/component: gateway }
    includeSelectors: true
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: genekin }
      spec:
        template:
          spec:
            containers:
              - name: genekin
                resources:
                  requests: { memory: 256Mi }
                  limits: { memory: 2Gi }
                volumeMounts:
                  - { mountPath: /corpus, $patch: delete }
            volumes:
              - { name: corpus, $patch: delete }
