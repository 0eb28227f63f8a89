# Merged into every Deployment that is labelled runs=suchlike.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      # A Service named flower would set FLOWER_PORT=tcp://..., which Flower reads as its own option.
      enableServiceLinks: false
      automountServiceAccountToken: false
      shareProcessNamespace: true # so that something reaps the children of a killed process
      # A crawl that outlasts this is killed, and another worker takes it up.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: suchlike
          image: suchlike
          env:
            - name: MONGO_PASSWORD
              valueFrom: {secretKeyRef: {name: settings, key: MONGO_PASSWORD}}
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: settings, key: REDIS_PASSWORD}}
            - name: SUCHLIKE_STORE
              value: mongodb://suchlike:$(MONGO_PASSWORD)@mongodb:27017/suchlike?authSource=admin
            - name: SUCHLIKE_BROKER
              value: redis://:$(REDIS_PASSWORD)@redis:6379/0
            - name: SUCHLIKE_SEARXNG_URL
              value: http://searxng:8080
            - name: SUCHLIKE_CONTACT
              valueFrom: {secretKeyRef: {name: settings, key: SUCHLIKE_CONTACT, optional: true}}
            - name: SUCHLIKE_BRAVE_KEY
              valueFrom: {secretKeyRef: {name: settings, key: SUCHLIKE_BRAVE_KEY, optional: true}}
            - name: SUCHLIKE_HOST_DELAY
              valueFrom: {secretKeyRef: {name: settings, key: SUCHLIKE_HOST_DELAY, optional: true}}
            - name: SUCHLIKE_PATIENCE
              valueFrom: {secretKeyRef: {name: settings, key: SUCHLIKE_PATIENCE, optional: true}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
