"json-merge-patch": {
	type:        "trait"
	description: "Patches the workload. The properties are a JSON merge patch (RFC 7396)."
	attributes: {
		appliesToWorkloads: ["*"]
		podDisruptive: true
	}
}

template: {
	parameter: {...}

	// +patchStrategy=jsonMergePatch
	patch: parameter
}
