apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mongodb
spec:
  serviceName: mongodb
  selector:
    matchLabels: {app: mongodb}
  template:
    metadata:
      labels: {app: mongodb}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 999, runAsGroup: 999, fsGroup: 999}
      containers:
        - name: mongodb
          image: mongo:8
          args: [mongod, --quiet, --wiredTigerCacheSizeGB, "1"]
          env:
            - name: MONGO_INITDB_ROOT_USERNAME
              value: suchlike
            - name: MONGO_INITDB_ROOT_PASSWORD
              valueFrom: {secretKeyRef: {name: settings, key: MONGO_PASSWORD}}
          resources:
            requests: {cpu: "1", memory: 2Gi}
          readinessProbe:
            tcpSocket: {port: 27017}
          volumeMounts:
            - {name: data, mountPath: /data/db}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: mongodb
spec:
  selector: {app: mongodb}
  ports:
    - port: 27017
