// Ports, and the Services in front of them.
package network

Protocol: *"TCP" | "UDP" | "SCTP"

Port: {
	// +usage=Port number
	port: int
	// +usage=Name of the port; made from its number when left out
	name?: string
	// +usage=Transport protocol
	protocol: Protocol
}

NodePort: {
	// +usage=Port to open on every node, for a NodePort Service; the cluster picks one when left out
	nodePort?: int
}

Exposable: {
	// +usage=Put this port in the component's Service
	expose: *false | bool
}

// What a generated port name ends in, so that one number can serve two protocols.
NameSuffix: {TCP: "", UDP: "-udp", SCTP: "-sctp"}

// The `ports` and `exposeType` parameters of webservice and statefulset.
ServerParameters: {
	// +usage=Ports that the container listens on
	ports?: [...{
		Port
		Exposable
		NodePort

		// +usage=Port in the container, when it differs from the Service's port
		containerPort?: int
	}]
	// +usage=Type of the Service that exposed ports get
	exposeType: *"ClusterIP" | "NodePort" | "LoadBalancer"
}

// Container ports and Service ports for those parameters.
ServerPorts: {
	params: _

	let named = [if params.ports != _|_ for item in params.ports {
		given:  item
		target: *item.containerPort | item.port
		name: [if item.name != _|_ {item.name}, "port-\(target)\(NameSuffix[item.protocol])"][0]
	}]

	onContainer: [for each in named {
		name:          each.name
		containerPort: each.target
		protocol:      each.given.protocol
	}]
	onService: [for each in named if each.given.expose {
		name:       each.name
		port:       each.given.port
		targetPort: each.target
		protocol:   each.given.protocol
		if params.exposeType == "NodePort" if each.given.nodePort != _|_ {nodePort: each.given.nodePort}
	}]
}

// A Service that is named after a component and selects its pods.
Service: {
	component: string
	out: {
		apiVersion: "v1"
		kind:       "Service"
		metadata: name: *component | string
		spec: selector: "app.oam.dev/component": component
	}
}

// The Service and the Ingress of the two traits that came before gateway.
Routes: {
	params:    _
	component: string
	annotations: {...}
	let COMPONENT = component
	let ANNOTATIONS = annotations
	let portsByName = {for route, target in params.http {"port-\(target)": target}}

	out: service: (Service & {component: COMPONENT}).out & {
		spec: ports: [for portName, target in portsByName {name: portName, port: target, targetPort: target}]
	}
	out: ingress: {
		apiVersion: "networking.k8s.io/v1"
		kind:       "Ingress"
		metadata: {name: component, annotations: ANNOTATIONS}
		spec: rules: [{
			host: params.domain
			http: paths: [for route, target in params.http {
				path:     route
				pathType: "ImplementationSpecific"
				backend: service: {name: component, port: number: target}
			}]
		}]
	}
}
