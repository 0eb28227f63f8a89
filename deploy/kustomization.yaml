apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: suchlike

images:
  - name: suchlike
    newName: suchlike # where you pushed the image
    newTag: latest
  - name: suchlike-browser
    newName: suchlike-browser # the image built with --target browser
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
  - target: {kind: Deployment, name: crawl}
    patch: '[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "suchlike-browser"}]'

secretGenerator:
  - name: settings
    envs: [.env]

configMapGenerator:
  - name: searxng
    files: [settings.yml=searxng.yml]
