import (
	"keelson/health"
	"keelson/network"
)

svc: {
	type:        "trait"
	description: "Adds a Service that is named after the component and selects its pods."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps"]
		podDisruptive: false
		status:        health.Service
	}
}

template: {
	parameter: {
		// +usage=Type of the Service
		type: *"ClusterIP" | "NodePort" | "LoadBalancer"
		// +usage=Ports of the Service
		ports: [...{
			network.Port
			network.NodePort

			// +usage=Number or name of the container's port; the same as port when left out
			targetPort?: int | string
		}]
	}

	errs: [
		if len(parameter.ports) == 0 {"ports needs at least one port"},
		if parameter.type == "ClusterIP" for index, item in parameter.ports if item.nodePort != _|_ {
			"ports[\(index)].nodePort needs the type NodePort or LoadBalancer"
		},
	]

	outputs: service: (network.Service & {component: context.name}).out & {
		spec: {
			type: parameter.type
			ports: [for item in parameter.ports {
				name: [if item.name != _|_ {item.name}, "port-\(item.port)\(network.NameSuffix[item.protocol])"][0]
				port:       item.port
				targetPort: *item.targetPort | item.port
				protocol:   item.protocol
				if item.nodePort != _|_ {nodePort: item.nodePort}
			}]
		}
	}
}
