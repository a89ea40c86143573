apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  currency: EUR
  api-url: http://api:8080
  mail-from: orders@shop.example
---
apiVersion: v1
kind: Secret
metadata:
  name: db-login
stringData:
  username: shop
  password: only-an-example
