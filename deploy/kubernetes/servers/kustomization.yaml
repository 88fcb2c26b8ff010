# One PostgreSQL and one RabbitMQ, for clusters that have neither.
namespace: genekin
resources: [postgres.yaml, rabbitmq.yaml]
patches:
  - target: { kind: StatefulSet }
    path: server.yaml
