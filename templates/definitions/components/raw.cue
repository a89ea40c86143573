raw: {
	type:        "component"
	description: "One Kubernetes object, which is the properties themselves. k8s-objects is its newer form."
	attributes: workload: type: "autodetects.core.oam.dev"
}

template: {
	parameter: {...}
	output: parameter
}
