apiVersion: apps/v1
kind: Deployment
metadata:
  name: beat
  labels: {runs: suchlike}
spec:
  selector:
    matchLabels: {app: beat}
  template:
    metadata:
      labels: {app: beat}
    spec:
      containers:
        - name: suchlike
          args: [beat]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          readinessProbe:
            exec: {command: [python, /opt/health.py, beat]}
            periodSeconds: 30
            timeoutSeconds: 20
