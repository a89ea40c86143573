"apply-component": {
	type:        "workflow-step"
	description: "Applies one component, and waits until it is healthy."
}

template: {
	parameter: {
		// +usage=Name of the component
		component: string
		// +usage=Kubeconfig context; by default the cluster that the command talks to
		cluster: *"" | string
		// +usage=Namespace that replaces that of every object
		namespace?: string
	}
}
