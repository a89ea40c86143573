scaler: {
	type:        "trait"
	description: "Sets the number of replicas."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		podDisruptive: false
	}
}

template: {
	parameter: {
		// +usage=Number of pods to run
		replicas: *1 | int
	}

	patch: spec: {
		// +patchStrategy=retainKeys
		replicas: parameter.replicas
	}
}
