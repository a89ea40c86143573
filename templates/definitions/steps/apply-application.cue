"apply-application": {
	type:        "workflow-step"
	description: "Applies all components, and waits until they are healthy."
}

template: {
	parameter: {}
}
