import (
	"keelson/health"
	"keelson/network"
	"keelson/shapes"
)

expose: {
	type:        "trait"
	description: "Adds a Service, once the workload is healthy."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		podDisruptive: false
		stage:         "PostDispatch"
		status:        health.Service
	}
}

template: {
	parameter: {
		// +usage=Ports to expose
		ports?: [...network.Port & network.NodePort]
		// +usage=TCP ports to expose, by number; ports replaces it where both are given
		port?: [...int]
		// +usage=Type of the Service
		type: *"ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName"
		// +usage=Annotations of the Service
		annotations?: shapes.Strings
		// +usage=Labels of the pods to select, in place of the component's pods
		matchLabels?: shapes.Strings
	}

	let servicePorts = [
		if parameter.ports != _|_ for item in parameter.ports {
			name: [if item.name != _|_ {item.name}, "port-\(item.port)\(network.NameSuffix[item.protocol])"][0]
			port:       item.port
			targetPort: item.port
			protocol:   item.protocol
			if parameter.type == "NodePort" if item.nodePort != _|_ {nodePort: item.nodePort}
		},
		if parameter.ports == _|_ if parameter.port != _|_ for each in parameter.port {
			name:       "port-\(each)"
			port:       each
			targetPort: each
		},
	]

	errs: [if len(servicePorts) == 0 {"ports needs at least one port"}]

	outputs: service: {
		apiVersion: "v1"
		kind:       "Service"
		metadata: {
			name: context.name
			if parameter.annotations != _|_ {annotations: parameter.annotations}
		}
		spec: {
			type:  parameter.type
			ports: servicePorts
			if parameter.matchLabels != _|_ {selector: parameter.matchLabels}
			if parameter.matchLabels == _|_ {selector: "app.oam.dev/component": context.name}
		}
	}
}
