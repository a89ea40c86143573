"k8s-objects": {
	type:        "component"
	description: "Kubernetes objects, as written."
	attributes: workload: type: "autodetects.core.oam.dev"
}

template: {
	parameter: {
		// +usage=The objects; traits patch only the first
		objects: [...{...}]
	}

	errs: [if len(parameter.objects) == 0 {"objects needs at least one object"}]

	output: {
		if len(parameter.objects) > 0 {parameter.objects[0]}
	}

	outputs: {
		for index, object in parameter.objects if index > 0 {"objects-\(index)": object}
	}
}
