apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {runs: suchlike}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: suchlike
          args: [serve, --address, 0.0.0.0]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          env:
            - name: SUCHLIKE_WEB_TOKEN
              valueFrom: {secretKeyRef: {name: settings, key: SUCHLIKE_WEB_TOKEN}}
          readinessProbe:
            httpGet: {path: /health, port: 8000}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
    - port: 8000
