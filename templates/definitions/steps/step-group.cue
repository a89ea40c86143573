"step-group": {
	type:        "workflow-step"
	description: "Runs its subSteps."
}

template: {
	parameter: {}
}
