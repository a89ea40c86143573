import "keelson/network"

"ingress-1-20": {
	type:        "trait"
	description: "Adds an Ingress of one class, and a Service for it. Deprecated: use gateway."
	attributes: {
		appliesToWorkloads: ["*"]
		podDisruptive: false
	}
}

template: {
	parameter: {
		// +usage=Host name to answer for
		domain: string
		// +usage=The port that serves each path, such as {"/": 80}
		http: {[string]: int}
		// +usage=Ingress class
		class: *"nginx" | string
	}

	outputs: (network.Routes & {
		params:    parameter
		component: context.name
		annotations: "kubernetes.io/ingress.class": parameter.class
	}).out
}
