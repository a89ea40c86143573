replication: {
	type:        "policy"
	description: "Has a deploy step apply one copy of a component for each key."
}

template: {
	parameter: {
		// +usage=The context.replicaKey of each copy, which the component's type must put in its names
		keys!: [...string]
		// +usage=Names of the components to copy; all of them when left out
		selector?: [...string]
	}
}
