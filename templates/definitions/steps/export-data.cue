import (
	"vela/kube"
	"vela/multicluster"
)

"export-data": {
	type:        "workflow-step"
	description: "Applies a ConfigMap or a Secret in each cluster of a topology."
}

template: {
	parameter: {
		// +usage=Its entries, as plain text
		data: [string]: string
		// +usage=Kind of the object
		kind: *"ConfigMap" | "Secret"
		// +usage=Its name; by default the app's
		name: *context.name | string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
		// +usage=Name of a topology policy, whose clusters each get a copy
		topology?: string
	}

	places: multicluster.#GetPlacementsFromTopologyPolicies & {
		$params: policies: [if parameter.topology != _|_ {parameter.topology}]
	}

	apply: {
		for place in places.$returns.placements {
			(place.cluster): kube.#Apply & {
				$params: {
					cluster: place.cluster
					value: {
						apiVersion: "v1"
						kind:       parameter.kind
						metadata: {name: parameter.name, namespace: parameter.namespace}
						if parameter.kind == "ConfigMap" {data: parameter.data}
						if parameter.kind == "Secret" {stringData: parameter.data}
					}
				}
			}
		}
	}
}
