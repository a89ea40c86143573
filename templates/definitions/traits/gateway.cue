import (
	"keelson/network"
	"keelson/shapes"
)

gateway: {
	type:        "trait"
	description: "Routes HTTP traffic from outside the cluster: an Ingress, and a Service for it."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		podDisruptive: false
	}
}

template: {
	parameter: {
		// +usage=The port that serves each path, such as {"/": 80}
		http: {[string]: int}
		// +usage=Host name to answer for; every host when left out
		domain?: string
		// +usage=Ingress class
		class: *"nginx" | string
		// +usage=Put the class in spec.ingressClassName, in place of the annotation
		classInSpec: *false | bool
		// +usage=How a request's path is matched
		pathType: *"ImplementationSpecific" | "Prefix" | "Exact"
		// +usage=Secret with the TLS certificate for the domain
		secretName?: string
		// +usage=Host of the ingress controller, for the annotation ingress.controller/host
		gatewayHost?: string
		// +usage=Suffix for the objects' names, so that a component can have several gateways
		name?: string
		// +usage=Route to this Service, and create none
		existingServiceName?: string
		// +usage=Annotations of the Ingress
		annotations?: shapes.Strings
		// +usage=Labels of the Ingress
		labels?: shapes.Strings
	}

	let suffix = [if parameter.name != _|_ {"-\(parameter.name)"}, ""][0]
	let objectName = context.name + suffix
	let backendName = [if parameter.existingServiceName != _|_ {parameter.existingServiceName}, objectName][0]
	let isLegacy = context.clusterVersion.minor < 19

	// Keyed by name, so that two paths to one port give one Service port.
	let portsByName = {for route, target in parameter.http {"port-\(target)": target}}

	errs: [
		if len(parameter.http) == 0 {"http needs at least one path and its port"},
		if parameter.secretName != _|_ && parameter.domain == _|_ {"secretName needs a domain for its certificate"},
	]

	outputs: {
		if parameter.existingServiceName == _|_ {
			"service\(suffix)": (network.Service & {component: context.name}).out & {
				metadata: name: objectName
				spec: ports: [for portName, target in portsByName {name: portName, port: target, targetPort: target}]
			}
		}

		"ingress\(suffix)": {
			if !isLegacy {apiVersion: "networking.k8s.io/v1"}
			if isLegacy {apiVersion: "networking.k8s.io/v1beta1"}
			kind: "Ingress"
			metadata: {
				name: objectName
				if parameter.labels != _|_ {labels: parameter.labels}
				if parameter.annotations != _|_ {annotations: parameter.annotations}
				if !parameter.classInSpec {annotations: "kubernetes.io/ingress.class": parameter.class}
				if parameter.gatewayHost != _|_ {annotations: "ingress.controller/host": parameter.gatewayHost}
			}
			spec: {
				if parameter.classInSpec {ingressClassName: parameter.class}
				if parameter.secretName != _|_ && parameter.domain != _|_ {
					tls: [{hosts: [parameter.domain], secretName: parameter.secretName}]
				}
				rules: [{
					if parameter.domain != _|_ {host: parameter.domain}
					http: paths: [for route, target in parameter.http {
						path:     route
						pathType: parameter.pathType
						if !isLegacy {backend: service: {name: backendName, port: number: target}}
						if isLegacy {backend: {serviceName: backendName, servicePort: target}}
					}]
				}]
			}
		}
	}
}
