import (
	"keelson/health"
	"keelson/network"
	"keelson/pods"
)

webservice: {
	type:        "component"
	description: "A long-running server: a Deployment, with a Service for the ports that it exposes."
	attributes: {
		workload: {
			type: "deployments.apps"
			definition: {apiVersion: "apps/v1", kind: "Deployment"}
		}
		status: health.OptionalReplicas
	}
}

template: {
	parameter: {
		pods.ServerParameters
		pods.ArgsParameters
		network.ServerParameters

		// +usage=Limits that differ from the requests
		limit?: {
			// +usage=CPU limit; applies only when cpu is given
			cpu?: string
			// +usage=Memory limit; applies only when memory is given
			memory?: string
		}
	}

	let listening = network.ServerPorts & {params: parameter}
	let pod = pods.ServerTemplate & {
		ctx:    context
		params: parameter
		takes: args: true
		containerPorts: listening.onContainer
		if parameter.limit != _|_ {limit: parameter.limit}
	}

	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			selector: matchLabels: "app.oam.dev/component": context.name
			template: pod.out
		}
	}

	outputs: {
		if len(listening.onService) > 0 {
			webserviceExpose: (network.Service & {component: context.name}).out & {
				spec: {type: parameter.exposeType, ports: listening.onService}
			}
		}
	}
}
