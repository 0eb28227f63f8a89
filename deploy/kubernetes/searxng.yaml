apiVersion: apps/v1
kind: Deployment
metadata:
  name: searxng
spec:
  selector:
    matchLabels: {app: searxng}
  template:
    metadata:
      labels: {app: searxng}
    spec:
      # Its own Service would set SEARXNG_PORT=tcp://..., which SearXNG reads as its port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 977, runAsGroup: 977, fsGroup: 977}
      containers:
        - name: searxng
          image: searxng/searxng:latest
          env:
            # Its default, ::, fails where there is no IPv6.
            - {name: GRANIAN_HOST, value: 0.0.0.0}
            - name: SEARXNG_SECRET
              valueFrom: {secretKeyRef: {name: settings, key: SEARXNG_SECRET}}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
          volumeMounts:
            - {name: settings, mountPath: /etc/searxng/settings.yml, subPath: settings.yml}
      volumes:
        - {name: settings, configMap: {name: searxng}}
---
apiVersion: v1
kind: Service
metadata:
  name: searxng
spec:
  selector: {app: searxng}
  ports:
    - port: 8080
