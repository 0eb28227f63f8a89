apiVersion: apps/v1
kind: Deployment
metadata:
  name: flower
  labels: {runs: suchlike}
spec:
  selector:
    matchLabels: {app: flower}
  template:
    metadata:
      labels: {app: flower}
    spec:
      containers:
        - name: suchlike
          args: [flower, --address, 0.0.0.0]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          env:
            - name: SUCHLIKE_FLOWER_AUTH
              valueFrom: {secretKeyRef: {name: settings, key: SUCHLIKE_FLOWER_AUTH}}
          readinessProbe:
            httpGet: {path: /healthcheck, port: 5555}
---
apiVersion: v1
kind: Service
metadata:
  name: flower
spec:
  selector: {app: flower}
  ports:
    - port: 5555
