// Operations that follow `topology` policies.

// Does what a `deploy` step does.
#Deploy: {
	#provider: "multicluster"
	#do:       "deploy"
	$params: {
		policies: [...string]
		inlinePolicies: [...{...}]
		parallelism: *5 | int
		...
	}
	...
}

// Returns `placements`, each with a `cluster` and a `namespace`.
#GetPlacementsFromTopologyPolicies: {
	#provider: "multicluster"
	#do:       "placements"
	$params: {
		policies: [...string]
		...
	}
	...
}

// Returns `outputs.clusters`: the kubeconfig contexts that have labels.
#ListClusters: {
	#provider: "multicluster"
	#do:       "list-clusters"
	$params: {
		...
	}
	...
}
