apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 2
  selector:
    matchLabels: { app: api }
  template:
    metadata:
      labels: { app: api }
    spec:
      containers:
        - name: api
          image: nginx:1.27
          ports:
            - { name: http, containerPort: 80 }
          env:
            - name: CURRENCY
              valueFrom:
                configMapKeyRef: { name: settings, key: currency }
            - name: DB_PASSWORD
              valueFrom:
                secretKeyRef: { name: db-login, key: password }
---
apiVersion: v1
kind: Service
metadata:
  name: api
spec:
  selector: { app: api }
  ports:
    - { name: http, port: 8080, targetPort: http }
