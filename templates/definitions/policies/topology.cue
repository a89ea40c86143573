topology: {
	type:        "policy"
	description: "Says to which clusters and namespace a deploy step applies the components."
}

template: {
	parameter: {
		// +usage=Kubeconfig contexts; local is the cluster that the command talks to
		clusters?: [...string]
		// +usage=Labels that the contexts must have, in place of their names
		clusterLabelSelector?: [string]: string
		// +usage=The old name of clusterLabelSelector
		clusterSelector?: [string]: string
		// +usage=Namespace that replaces that of every object
		namespace?: string
		// +usage=Go on even if there is no such cluster
		allowEmpty: *false | bool
	}
}
