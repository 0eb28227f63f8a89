# No replica counts here: scaling.yaml sets them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: crawl
  labels: {runs: suchlike}
spec:
  selector:
    matchLabels: {app: crawl}
  template:
    metadata:
      labels: {app: crawl}
    spec:
      containers:
        - name: suchlike
          args: [worker, --queue, crawl, --concurrency, "4"]
          resources:
            requests: {cpu: "1", memory: 2Gi}
          readinessProbe:
            exec: {command: [python, /opt/health.py, worker]}
            periodSeconds: 30
            timeoutSeconds: 20
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mine
  labels: {runs: suchlike}
spec:
  selector:
    matchLabels: {app: mine}
  template:
    metadata:
      labels: {app: mine}
    spec:
      containers:
        - name: suchlike
          args: [worker, --queue, mine, --concurrency, "2"]
          resources:
            requests: {cpu: "2", memory: 1Gi}
          readinessProbe:
            exec: {command: [python, /opt/health.py, worker]}
            periodSeconds: 30
            timeoutSeconds: 20
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rank
  labels: {runs: suchlike}
spec:
  selector:
    matchLabels: {app: rank}
  template:
    metadata:
      labels: {app: rank}
    spec:
      containers:
        - name: suchlike
          args: [worker, --queue, rank, --concurrency, "1"]
          resources:
            requests: {cpu: 500m, memory: 2Gi}
          readinessProbe:
            exec: {command: [python, /opt/health.py, worker]}
            periodSeconds: 30
            timeoutSeconds: 20
