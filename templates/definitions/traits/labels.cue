labels: {
	type:        "trait"
	description: "Sets labels on the workload and its pods. The properties are the labels; null removes one."
	attributes: {
		appliesToWorkloads: ["*"]
		podDisruptive: true
	}
}

template: {
	parameter: [string]: string | null

	// As in KubeVela, the pods of a CronJob are not labelled.

	// +patchStrategy=jsonMergePatch
	patch: {
		metadata: labels: parameter
		if context.output.spec.template != _|_ {spec: template: metadata: labels: parameter}
	}
}
