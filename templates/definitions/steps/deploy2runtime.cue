import "vela/multicluster"

deploy2runtime: {
	type:        "workflow-step"
	description: "Applies all components in each of some clusters, and waits until they are healthy."
}

template: {
	parameter: {
		// +usage=Kubeconfig contexts; by default all that have labels
		clusters?: [...string]
	}

	deploy: multicluster.#Deploy & {
		$params: inlinePolicies: [{
			type: "topology"
			properties: {
				if parameter.clusters != _|_ {clusters: parameter.clusters}
				if parameter.clusters == _|_ {clusterLabelSelector: {}}
			}
		}]
	}
}
