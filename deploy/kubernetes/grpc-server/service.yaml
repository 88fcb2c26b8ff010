apiVersion: v1
kind: Service
metadata:
  name: genekin
spec:
  # Headless: callers balance each call over the pods, where a proxy would balance connections.
  clusterIP: None
  ports:
    - { name: grpc, port: 50051, appProtocol: grpc }
