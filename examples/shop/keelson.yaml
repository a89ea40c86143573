version: 1
name: shop
namespace: shop
sources:
  - manifests # plain YAML: the database, the API and the way in
  - main.ts # constructs: the storefront
  - vela.yaml # an Appfile: the mailer
