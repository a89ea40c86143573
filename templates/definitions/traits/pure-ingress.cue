"pure-ingress": {
	type:        "trait"
	description: "Adds an Ingress of an API version that Kubernetes 1.22 removed. Deprecated: use gateway."
	attributes: {
		appliesToWorkloads: ["*"]
		podDisruptive: false
	}
}

template: {
	parameter: {
		// +usage=Host name to answer for
		domain: string
		// +usage=The port of the component's Service that serves each path
		http: {[string]: int}
	}

	outputs: ingress: {
		apiVersion: "networking.k8s.io/v1beta1"
		kind:       "Ingress"
		metadata: name: context.name
		spec: rules: [{
			host: parameter.domain
			http: paths: [for route, target in parameter.http {
				path: route
				backend: {serviceName: context.name, servicePort: target}
			}]
		}]
	}
}
