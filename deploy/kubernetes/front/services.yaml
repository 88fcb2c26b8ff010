apiVersion: v1
kind: Service
metadata:
  name: genekin
spec:
  selector: { app.kubernetes.io/name: genekin, app.kubernetes.io/component: gateway }
  ports:
    - { name: http, port: 80, targetPort: 8000 }
---
apiVersion: v1
kind: Service
metadata:
  name: genekin-grpc
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: genekin, app.kubernetes.io/component: coordinator }
  ports:
    - { name: grpc, port: 50051, appProtocol: grpc }
