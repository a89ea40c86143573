apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: queues.admission.example.com }
spec:
  group: admission.example.com
  scope: Namespaced
  names: { kind: Queue, plural: queues }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations: [{ rule: "size(self.metadata.name) <= 30" }]
          properties:
            status: { type: object, properties: { ready: { type: boolean } } }
            spec:
              type: object
              required: [engine, replicas]
              x-kubernetes-validations:
                - {
                    rule: "!has(self.durable) || !self.durable || self.replicas >= 3",
                    message: a durable queue needs 3 replicas,
                    fieldPath: .replicas,
                  }
                - { rule: "!has(self.dead__dash__letter) || self.dead__dash__letter != self.__namespace__" }
              properties:
                engine:
                  { type: string, enum: [kafka, nats], x-kubernetes-validations: [{ rule: self == oldSelf }] }
                version: { type: string, pattern: '(?i)^v?[[:digit:]]+(\.\d+)?\z' }
                replicas: { type: integer, minimum: 1, maximum: 9, default: 1 }
                ratio:
                  {
                    type: number,
                    minimum: 0,
                    exclusiveMinimum: true,
                    x-kubernetes-validations: [{ rule: self <= 1.0 }],
                  }
                durable: { type: boolean }
                port:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations: [{ rule: "type(self) == string ? self.size() > 1 : self > 0" }]
                retention:
                  {
                    type: string,
                    format: duration,
                    x-kubernetes-validations: [{ rule: "self <= duration('1h')" }],
                  }
                since: { type: string, format: date-time }
                namespace: { type: string, minLength: 2, maxLength: 20 }
                dead-letter: { type: string, maxLength: 20 }
                note: { type: string, nullable: true }
                hosts:
                  {
                    type: array,
                    minItems: 1,
                    maxItems: 3,
                    x-kubernetes-list-type: set,
                    items: { type: string },
                  }
                listeners:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties:
                      { port: { type: integer, format: int32 }, protocol: { type: string, default: TCP } }
                source:
                  type: object
                  oneOf: [{ required: [url] }, { required: [secret] }]
                  properties: { url: { type: string }, secret: { type: string } }
                owners:
                  type: object
                  maxProperties: 5
                  additionalProperties: { type: string, maxLength: 20 }
                  x-kubernetes-validations:
                    [{ rule: "self.all(key, self[key].matches('^[[:upper:]]{2}-[0-9]+$'))" }]
                extra:
                  {
                    type: object,
                    x-kubernetes-preserve-unknown-fields: true,
                    properties: { debug: { type: boolean } },
                  }
                template:
                  {
                    type: object,
                    x-kubernetes-embedded-resource: true,
                    x-kubernetes-preserve-unknown-fields: true,
                  }
