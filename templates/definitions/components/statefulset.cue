import (
	"keelson/health"
	"keelson/network"
	"keelson/pods"
)

statefulset: {
	type:        "component"
	description: "A server whose pods keep their names: a StatefulSet, with a Service for the ports that it exposes."
	attributes: {
		workload: {
			type: "statefulsets.apps"
			definition: {apiVersion: "apps/v1", kind: "StatefulSet"}
		}
		status: health.OptionalReplicas
	}
}

template: {
	parameter: {
		pods.ServerParameters
		pods.ArgsParameters
		network.ServerParameters
	}

	let listening = network.ServerPorts & {params: parameter}
	let pod = pods.ServerTemplate & {
		ctx:    context
		params: parameter
		takes: args: true
		containerPorts: listening.onContainer
	}

	output: {
		apiVersion: "apps/v1"
		kind:       "StatefulSet"
		spec: {
			selector: matchLabels: "app.oam.dev/component": context.name
			template: pod.out
		}
	}

	outputs: {
		if len(listening.onService) > 0 {
			statefulsetsExpose: (network.Service & {component: context.name}).out & {
				spec: {type: parameter.exposeType, ports: listening.onService}
			}
		}
	}
}
