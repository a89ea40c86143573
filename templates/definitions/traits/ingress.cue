import "keelson/network"

ingress: {
	type:        "trait"
	description: "Adds an Ingress, and a Service for it. Deprecated: use gateway."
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
	}

	outputs: (network.Routes & {
		params:    parameter
		component: context.name
	}).out
}
