apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: suchlike

images:
  - name: suchlike
    newName: suchlike # where you pushed the image
    newTag: latest

resources:
  - kubernetes/namespace.yaml
  - kubernetes/mongodb.yaml
  - kubernetes/redis.yaml
  - kubernetes/searxng.yaml
  - kubernetes/workers.yaml
  - kubernetes/scaling.yaml
  - kubernetes/beat.yaml
  - kubernetes/flower.yaml
  - kubernetes/web.yaml

patches:
  - path: kubernetes/shared.yaml
    target: {kind: Deployment, labelSelector: runs=suchlike}

secretGenerator:
  - name: settings
    envs: [.env]

configMapGenerator:
  - name: searxng
    files: [settings.yml=searxng.yml]
