# Holds one folder for each corpus version. Pods on every node read it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: corpus
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 50Gi }
