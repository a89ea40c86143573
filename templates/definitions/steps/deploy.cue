deploy: {
	type:        "workflow-step"
	description: "Applies the components wherever policies put them, and waits until they are healthy."
}

template: {
	parameter: {
		// +usage=Names of topology, override and replication policies
		policies?: [...string]
		// +usage=With false, a person must approve the step first
		auto: *true | bool
		// +usage=Most batches that are written at once
		parallelism: *5 | int
	}
}
