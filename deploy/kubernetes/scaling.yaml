# KEDA runs one pod for each `listLength` waiting tasks. It must keep one for each queue: a task that is
# under way has left its list, and a client gives up on a queue that no worker serves.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: crawl
spec:
  scaleTargetRef: {name: crawl}
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    - type: redis
      metadata:
        address: redis.suchlike.svc:6379
        passwordFromEnv: REDIS_PASSWORD
        listName: crawl
        listLength: "2"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: mine
spec:
  scaleTargetRef: {name: mine}
  minReplicaCount: 1
  maxReplicaCount: 16
  triggers:
    - type: redis
      metadata:
        address: redis.suchlike.svc:6379
        passwordFromEnv: REDIS_PASSWORD
        listName: mine
        listLength: "4"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: rank
spec:
  scaleTargetRef: {name: rank}
  minReplicaCount: 1
  maxReplicaCount: 4
  triggers:
    - type: redis
      metadata:
        address: redis.suchlike.svc:6379
        passwordFromEnv: REDIS_PASSWORD
        listName: rank
        listLength: "1"
