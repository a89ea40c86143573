apiVersion: example.com/v1
kind: Worker
metadata:
  name: mailer
  annotations:
    example.com/depends-on: ConfigMap/templates
spec:
  consumes:
    - queue://orders?prefetch=10
    - queue://invoices.billing
---
apiVersion: example.com/v1
kind: Queue
metadata:
  name: orders
---
apiVersion: example.com/v1
kind: Queue
metadata:
  name: invoices
  namespace: billing
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: templates
data:
  receipt: Thank you for your order.
