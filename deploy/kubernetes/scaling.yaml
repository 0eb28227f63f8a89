# KEDA runs one pod for each `listLength` waiting tasks. It must keep one for each queue: a task that is
# under way has left its list, and a client gives up on a queue that no worker serves.
# Crawling has no tasks. The list `lanes` has an entry for each host on which a run has pages left.
# A run with a backlog keeps as many mining tasks waiting as it has in hand, so those pods grow step by step.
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
        listName: lanes
        listLength: "128"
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
        listLength: "1"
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
