apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector: { app.kubernetes.io/component: postgres }
  ports:
    - { name: postgres, port: 5432 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels: { app.kubernetes.io/component: postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/component: postgres }
    spec:
      containers:
        - name: server
          image: docker.io/library/postgres:17
          env:
            - { name: PGDATA, value: /var/lib/postgresql/data/genekin }
            - { name: POSTGRES_USER, value: genekin }
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: { name: genekin, key: database-password }
          readinessProbe:
            exec: { command: [pg_isready, --host, 127.0.0.1, --username, genekin] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
