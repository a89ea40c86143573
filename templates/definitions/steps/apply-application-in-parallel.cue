"apply-application-in-parallel": {
	type:        "workflow-step"
	description: "The same as apply-application."
}

template: {
	parameter: {}
}
