# For the services that use the job store and the broker.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: GENEKIN_DATABASE_URL
          valueFrom: { secretKeyRef: { name: genekin, key: database-url } }
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: GENEKIN_BROKER_URL
          valueFrom: { secretKeyRef: { name: genekin, key: broker-url } }
