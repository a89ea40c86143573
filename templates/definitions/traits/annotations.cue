annotations: {
	type:        "trait"
	description: "Sets annotations on the workload and its pods. The properties are the annotations; null removes one."
	attributes: {
		appliesToWorkloads: ["*"]
		podDisruptive: true
	}
}

template: {
	parameter: [string]: string | null

	let annotated = {metadata: annotations: parameter}

	// +patchStrategy=jsonMergePatch
	patch: {
		annotated
		if context.output.spec.template != _|_ {spec: template: annotated}
		if context.output.spec.jobTemplate != _|_ {spec: jobTemplate: annotated}
		if context.output.spec.jobTemplate.spec.template != _|_ {spec: jobTemplate: spec: template: annotated}
	}
}
