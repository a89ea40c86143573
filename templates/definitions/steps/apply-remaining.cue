"apply-remaining": {
	type:        "workflow-step"
	description: "Applies all components but some, and waits until they are healthy."
}

template: {
	parameter: {
		// +usage=Names of the components to leave out
		exceptions?: [...string]
	}
}
