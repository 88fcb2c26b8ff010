nameReference:
  - kind: Deployment
    fieldSpecs:
      - { kind: ScaledObject, path: spec/scaleTargetRef/name }
  - kind: TriggerAuthentication
    fieldSpecs:
      - { kind: ScaledObject, path: spec/triggers/authenticationRef/name }
