suspend: {
	type:        "workflow-step"
	description: "Pauses, or waits until a person approves."
}

template: {
	parameter: {
		// +usage=How long to pause, such as 90s; without it the step waits for approval
		duration?: string
		// +usage=What the person is told
		message?: string
	}
}
