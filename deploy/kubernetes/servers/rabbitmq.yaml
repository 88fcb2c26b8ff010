apiVersion: v1
kind: Service
metadata:
  name: rabbitmq
spec:
  selector: { app.kubernetes.io/component: rabbitmq }
  ports:
    - { name: amqp, port: 5672 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rabbitmq
spec:
  serviceName: rabbitmq
  selector:
    matchLabels: { app.kubernetes.io/component: rabbitmq }
  template:
    metadata:
      labels: { app.kubernetes.io/component: rabbitmq }
    spec:
      containers:
        - name: server
          image: docker.io/library/rabbitmq:4.2
          env:
            - { name: RABBITMQ_DEFAULT_USER, value: genekin }
            - name: RABBITMQ_DEFAULT_PASS
              valueFrom:
                secretKeyRef: { name: genekin, key: broker-password }
          readinessProbe:
            tcpSocket: { port: 5672 }
          # Only the queues persist: Erlang refuses a cookie that fsGroup has made readable.
          volumeMounts:
            - { name: home, mountPath: /var/lib/rabbitmq }
            - { name: data, mountPath: /var/lib/rabbitmq/mnesia }
      volumes:
        - { name: home, emptyDir: {} }
