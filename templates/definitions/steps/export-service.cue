import (
	"vela/kube"
	"vela/multicluster"
)

"export-service": {
	type:        "workflow-step"
	description: "Applies a Service that leads to one address, in each cluster of a topology."
}

template: {
	parameter: {
		// +usage=Address that it leads to
		ip: string
		// +usage=Port of the Service
		port: int
		// +usage=Port at that address
		targetPort: int
		// +usage=Name of the Service; by default the app's
		name: *context.name | string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
		// +usage=Name of a topology policy, whose clusters each get a copy
		topology?: string
	}

	places: multicluster.#GetPlacementsFromTopologyPolicies & {
		$params: policies: [if parameter.topology != _|_ {parameter.topology}]
	}

	let OBJECTS = [{
		kind: "Service"
		spec: {
			type: "ClusterIP"
			ports: [{protocol: "TCP", port: parameter.port, targetPort: parameter.targetPort}]
		}
	}, {
		kind: "Endpoints"
		subsets: [{addresses: [{ip: parameter.ip}], ports: [{port: parameter.targetPort}]}]
	}]

	apply: {
		for place in places.$returns.placements for object in OBJECTS {
			"\(place.cluster) \(object.kind)": kube.#Apply & {
				$params: {
					cluster: place.cluster
					value: object & {
						apiVersion: "v1"
						metadata: {name: parameter.name, namespace: parameter.namespace}
					}
				}
			}
		}
	}
}
