apiVersion: v1
kind: Namespace
metadata: { name: shop }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: shop, labels: { tier: front } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      serviceAccountName: web
      containers:
        - name: web
          image: nginx
          envFrom:
            - secretRef: { name: login }
            - configMapRef: { name: absent }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: shop, labels: { tier: front } }
spec: { selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: v1
kind: Secret
metadata:
  name: login
  namespace: shop
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"password":"hunter2"}}'
stringData: { password: hunter2 }
data: { again: aHVudGVyMg== }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: spare, namespace: shop, labels: { tier: back } }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web, namespace: shop }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader, namespace: shop }
rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: reads, namespace: shop }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects: [{ kind: ServiceAccount, name: web }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "team:a/b" }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: team }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "team:a/b" }
subjects: [{ kind: Group, name: team }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: guard, namespace: shop }
spec:
  podSelector: { matchLabels: { app: web } }
  ingress: [{ from: [{ podSelector: { matchLabels: { app: probe } } }] }]
---
apiVersion: v1
kind: Pod
metadata: { name: "<script>probe</script>", namespace: shop, labels: { app: probe } }
spec: { containers: [{ name: probe, image: curl }] }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: K8sRequiredLabels
metadata: { name: owners }
spec: { match: { kinds: [{ apiGroups: [apps], kinds: [Deployment] }] } }
status:
  violations: [{ kind: Deployment, namespace: shop, name: web, message: No owner. }]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: egg
  namespace: farm
  ownerReferences: [{ apiVersion: v1, kind: ConfigMap, name: hen, uid: "1" }]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: hen
  namespace: farm
  ownerReferences: [{ apiVersion: v1, kind: ConfigMap, name: egg, uid: "2" }]
