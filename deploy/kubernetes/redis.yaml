# No volume: the store knows what is undone, and refills the queues.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: redis
spec:
  strategy: {type: Recreate} # two at once would split the queues
  selector:
    matchLabels: {app: redis}
  template:
    metadata:
      labels: {app: redis}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 999, runAsGroup: 999}
      containers:
        - name: redis
          image: redis:8
          command: [sh, -c, 'exec redis-server --save "" --requirepass "${REDIS_PASSWORD:?set it in .env}"']
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: settings, key: REDIS_PASSWORD}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          readinessProbe:
            tcpSocket: {port: 6379}
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  selector: {app: redis}
  ports:
    - port: 6379
