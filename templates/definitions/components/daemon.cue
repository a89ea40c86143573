import (
	"keelson/health"
	"keelson/network"
	"keelson/pods"
)

daemon: {
	type:        "component"
	description: "One pod on every node: a DaemonSet, with a Service for the ports that it exposes."
	attributes: {
		workload: {
			type: "daemonsets.apps"
			definition: {apiVersion: "apps/v1", kind: "DaemonSet"}
		}
		status: health.Nodes
	}
}

template: {
	parameter: {
		pods.ServerParameters

		// +usage=Ports that the container listens on
		ports?: [...network.Port & network.Exposable]
		// +usage=Type of the Service that exposed ports get
		exposeType: *"ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName"
	}

	// Unlike webservice, and as in KubeVela: no protocol in generated names or in the Service.
	let named = [if parameter.ports != _|_ for item in parameter.ports {
		given: item
		name: [if item.name != _|_ {item.name}, "port-\(item.port)"][0]
	}]
	let exposed = [for each in named if each.given.expose {
		name:       each.name
		port:       each.given.port
		targetPort: each.given.port
	}]
	let pod = pods.ServerTemplate & {
		ctx:    context
		params: parameter
		containerPorts: [for each in named {
			name:          each.name
			containerPort: each.given.port
			protocol:      each.given.protocol
		}]
	}

	output: {
		apiVersion: "apps/v1"
		kind:       "DaemonSet"
		spec: {
			selector: matchLabels: "app.oam.dev/component": context.name
			template: pod.out
		}
	}

	outputs: {
		if len(exposed) > 0 {
			webserviceExpose: (network.Service & {component: context.name}).out & {
				spec: {type: parameter.exposeType, ports: exposed}
			}
		}
	}
}
