"apply-object": {
	type:        "workflow-step"
	description: "Applies one object."
}

template: {
	parameter: {
		// +usage=The object
		value: {...}
		// +usage=Kubeconfig context; by default the cluster that the command talks to
		cluster: *"" | string
	}
}
